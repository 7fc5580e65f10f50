"""Translates the privacy sign sentence by sentence, from the built-in tables and a site's [staff.sign]."""

import re
import tomllib
from pathlib import Path

from realact.site.staff import StaffSettings

BUILT_IN = Path(__file__).with_name("sign_translations.toml")
_VALUE = re.compile(r"[0-9]+|_{2,}")


class SignTranslator:
    """Translates into one language. A sentence with no translation stays English, and is added to `missing`.

    In a table's sentences, {} stands for a number, a blank, the operator or the contact.
    """

    def __init__(self, language: str, staff: StaffSettings) -> None:
        codes = language.partition("-")[0], language
        tables = tomllib.loads(BUILT_IN.read_text(encoding="utf-8")), staff.sign
        self._table = {key: text for each in tables for code in codes for key, text in each.get(code, {}).items()}
        self._is_english, self._own_words = codes[0] == "en", [staff.operator, staff.contact]
        self.missing: dict[str, None] = {}

    def translate(self, paragraph: str) -> str:
        for words in filter(None, self._own_words):
            # These may hold full stops of their own.
            if (key := paragraph.removesuffix(words) + "{}") in ("This exhibit is run by {}", "Contact: {}"):
                return self._filled(key, words)
        return " ".join(map(self._sentence, re.split(r"(?<=\.) ", paragraph)))

    def _sentence(self, sentence: str) -> str:
        found = _VALUE.search(sentence)
        return self._filled(_VALUE.sub("{}", sentence, count=1), found[0] if found else "")

    def _filled(self, key: str, value: str) -> str:
        if not (self._table.get(key) or self._is_english):
            self.missing[key] = None
        return (self._table.get(key) or key).replace("{}", value)
