"""What `approx` charges, in hundredths of a token. Written by benchmarks/fit_approx.py."""

# A row is the kind of the character before, a column the character's own, in the same order.
# fmt: off
PAIRS = (
    ( 57, 100, 111, 124, 109,  99, 127,  94,  97,  91,  87, 159, 110),  # newline
    (  0,   0,  12,   8,   0,  99,  40,  11,   4,  15,   4,   7,   6),  # blank
    ( 78,  79,   2,   0,  75,  74,  43,  37,  76,  70,  83, 138,  61),  # vowel
    ( 78,  79,   6,   4,  79,  96,  50,  42,  79,  72,  71,   0,  78),  # consonant
    ( 88,  61,  18,  14,  10,  85,  54,  39,  80,  75,  73,  82,  78),  # capital
    (102, 102, 155, 121, 127,   1,  95,  61, 102,  91, 112,  52, 108),  # digit
    ( 24, 140,  61,  53,  59, 115,   5,  60,   7,  43,   0, 160, 110),  # joiner
    (  0,  88,  77,  70,  82,  93,  82,  46,  18,  31,  23, 133,  25),  # opener
    (  0,  97, 135, 125, 101,  99,  47,  61,   0,  41,  82, 109,  82),  # closer
    (  2, 104, 111,  99,  82,  93,  23,  39,   3,  28,  52,  84,  17),  # quote
    (  0,  97,  53,  83, 104,  96,  42,  54,   0,  12,   4, 175,  39),  # rule
    ( 36,  48,   0,   8,  27,   0,  82,   0, 186, 110,  86,  21,  30),  # non-ASCII
    ( 26,  91, 104,  99, 114,  85,  47,  63,  47,  35,  54,   0,  12),  # other
)
# fmt: on
SCRIPTS = (
    85,  # Latin
    10,  # Greek, combining marks
    0,  # Cyrillic
    9,  # Armenian, Hebrew, Arabic
    3,  # Indic, Thai
    5,  # Vietnamese, Georgian
    85,  # symbols
    46,  # kana
    50,  # Han
    34,  # Hangul
    139,  # emoji, other
)
INDENT = 97
LONG_NUMBER = 107
