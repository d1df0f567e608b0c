"""Units of measurement, in a header or typed after each number."""

import re

UNIT = (
    r"(?:[kMGmµμunc]?(?:m|g|s|V|A|W|Wh|J|N|Pa|Hz|K|L|l|Ω|mol|bar)[²³23]?|[a-zA-Z]{1,4}/\w{1,4}"
    r"|°\s?[CF]|℃|㎡|in|ft|sq\.? ?ft|mi|lbs?|oz|mph|mpg|hp|rpm|ppm|dB|kcal|[kKMG]B|h|hrs?|min|sec"
    r"|年度?|[人歳個件台回点년명세개건대회점]"
    r"|yrs?|deg\s?[CF]?|USD|EUR|GBP|(?i:percent|inches"
    r"|(?:second|minute|hour|day|month|year|volt|amp|ampere|dollar|degree|unit|metre|meter|mile)s?))"
)
WITH_UNIT = re.compile(rf"(\s*[-+−]?[\d.,]*\d)\s?({UNIT})\s*")
