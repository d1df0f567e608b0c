"""All the computing that the pages and the command need, and no drawing."""
