"""Gets the phonemes of any language from espeak-ng. It is under the GPL, so it runs as a separate program."""

import re
import subprocess
from difflib import SequenceMatcher
from functools import lru_cache

from realact.base.errors import RunError
from realact.voice.phonemes import SPACE, Phoneme, Token

PROGRAM = "espeak-ng"
TIMEOUT_SECONDS = 10


def phonemes(tokens: list[Token], language: str) -> list[list[Phoneme]]:
    """Return each token's phonemes. Raises RunError."""
    spelled, clause = [], []
    for token in tokens:
        clause.append(token.say)
        if token.mark or token.ends_sentence:
            spelled += _clause(clause, language)
            clause = []
    return spelled


def _clause(tokens: list[str], language: str) -> list[list[Phoneme]]:
    """Say a clause as a whole, and share its sounds among its tokens, of which a number may be several words."""
    words = _words(" ".join(tokens), language)
    if len(words) == len(tokens) and all(re.fullmatch(r"\W*[^\W\d]+\W*", token) for token in tokens):
        return [list(word) for word in words]
    alone = [(at, each) for at, token in enumerate(tokens) for word in _words(token, language) for each in word]
    whole = [each for word in words for each in (*word, SPACE)][:-1]
    matcher = SequenceMatcher(None, [each.phone for each in whole], [each.phone for _, each in alone], autojunk=False)
    owners = {a + step: alone[b + step][0] for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    spelled: list[list[Phoneme]] = [[] for _ in tokens]
    owner = 0
    for at, each in enumerate(whole):
        owner = owners.get(at, owner)
        spelled[owner].append(each)
    return [own[:-1] if own[-1:] == [SPACE] else own for own in spelled]


@lru_cache(2000)
def _words(text: str, language: str) -> list[list[Phoneme]]:
    # espeak-ng would take [[...]] for phonemes, and a control character for a command.
    text = re.sub(r"[\[\]\x00-\x1f]", " ", text)
    command = [PROGRAM, "-q", "-b", "1", "--ipa", "--sep=_", "--stdin", "-v", language]
    try:
        done = subprocess.run(
            command, input=text.encode(errors="ignore"), capture_output=True, timeout=TIMEOUT_SECONDS, check=True
        )
    except subprocess.CalledProcessError as error:
        raise RunError(f"{PROGRAM} cannot speak '{language}': {error.stderr.decode(errors='replace')}") from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RunError(f"a voice in '{language}' needs the {PROGRAM} program, which did not run ({error}).") from error
    # A foreign word comes with its language in brackets.
    words = re.sub(r"\([\w-]+\)", "", done.stdout.decode(errors="replace")).split()
    return [[Phoneme(each.lstrip("ˈˌ"), each) for each in word.split("_") if each] for word in words]
