"""What `approx` charges, in hundredths of a token. Written by benchmarks/fit_approx.py."""

# A row is the kind of the character before, a column the character's own, in the same order.
# fmt: off
PAIRS = (
    ( 58, 101, 111, 124, 108,  99, 129,  95,  97,  91,  87, 151, 186, 159, 110),  # newline
    (  0,   0,  11,   8,   0,  98,  40,  10,   3,  15,   4,   0,  57,   0,   6),  # blank
    ( 79,  79,   2,   0,  76,  74,  43,  37,  76,  70,  84, 159,   0,  89,  59),  # vowel
    ( 78,  80,   6,   4,  79,  96,  51,  42,  79,  73,  71,   0,   0,   3,  78),  # consonant
    ( 89,  61,  18,  13,  10,  85,  54,  39,  80,  76,  72,  69, 163,  39,  76),  # capital
    (102, 103, 154, 120, 127,   1,  94,  62, 102,  92, 112,  37,  78,   6, 108),  # digit
    ( 24, 138,  60,  52,  59, 115,   5,  59,   6,  43,   0,  43, 133, 103, 108),  # joiner
    (  0,  89,  77,  70,  82,  93,  83,  46,  18,  32,  23,  19, 212, 163,  24),  # opener
    (  0,  97, 135, 124, 101,  99,  47,  60,   0,  41,  82,  25, 106, 187,  80),  # closer
    (  2, 104, 110,  99,  82,  92,  23,  38,   3,  28,  52,  80, 227,  62,  16),  # quote
    (  0,  97,  52,  83, 104,  96,  42,  54,   0,  12,   4, 113,  76,  85,  39),  # rule
    (220, 168,  62, 116, 161,  48, 255,  39, 255, 105,  85,   2,   0, 101,  21),  # accented
    (  0,   0,   0,   0,  27,  81,   0,   3, 167,  21, 255,  54,  21,   0,  54),  # other alphabets
    (140,  87,  34,  32,  19,   0,  86, 140, 108, 157,  61, 134,   0,  62,  75),  # CJK, symbols
    ( 25,  92, 105, 100, 115,  87,  49,  63,  48,  36,  55,  29,  27,  14,  12),  # other
)
# fmt: on
SCRIPTS = (
    1,  # Latin
    10,  # Greek, combining marks
    0,  # Cyrillic
    9,  # Armenian, Hebrew, Arabic
    2,  # Indic, Thai
    6,  # Vietnamese, Georgian
    60,  # symbols
    8,  # kana
    8,  # Han
    0,  # Hangul
    110,  # emoji, other
)
INDENT = 97
LONG_NUMBER = 107
