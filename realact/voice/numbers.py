"""Writes numbers out in English words."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
_ORDINALS |= {"twelve": "twelfth"} | {ten: f"{ten[:-1]}ieth" for ten in _TENS}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
LONGEST_NUMBER = 15


def cardinal(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f" {_SMALL[number % 10]}" if number % 10 else "")
    size, name = next(power for power in _POWERS if number >= power[0])
    count, rest = divmod(number, size)
    return f"{cardinal(count)} {name}" + (f"{' and' * (rest < 100)} {cardinal(rest)}" if rest else "")


def ordinal(number: int) -> str:
    *words, last = cardinal(number).split()
    return " ".join([*words, _ORDINALS.get(last, f"{last}th")])


def year(number: int) -> str:
    century, rest = divmod(number, 100)
    if century < 10 or (century % 10 == 0 and rest < 10):
        return cardinal(number)
    return f"{cardinal(century)} {two_digits(rest) if rest else 'hundred'}"


def two_digits(number: int) -> str:
    """Return the end of a year or a time, where 5 is 'oh five'."""
    return "oh " * (number < 10) + cardinal(number)


def digits(written: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in written if digit.isdigit())


def decimal(written: str) -> str:
    """Return a number such as 1,250.75. One that is very long or begins with a zero is read digit by digit."""
    whole, *fractions = written.replace(",", "").split(".")
    is_code = len(whole) > LONGEST_NUMBER or (len(whole) > 1 and whole[0] == "0")
    return " point ".join([digits(whole) if is_code or not whole else cardinal(int(whole)), *map(digits, fractions)])


def from_roman(written: str) -> int:
    values = [_ROMAN[letter] for letter in written]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
