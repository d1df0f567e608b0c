"""What the web server does besides running the pages: routes, caches and long jobs."""
