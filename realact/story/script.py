"""Parses a script's layout: which lines are headings, the cast, speech, action or the author's notes.

It takes a screenplay, a play, plain prose, or the table of Su et al. (2007). It does not read the English.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from realact.base.durations import read_duration, split_duration
from realact.base.errors import InputError
from realact.base.sentences import TITLES
from realact.story.printed_plays import with_labelled_speeches

MAX_SCRIPT_BYTES = 2**20
MAX_PARAGRAPH_LETTERS = 10_000
MAX_SCENE_SECONDS = 3600.0
MAX_LISTED = 200

_NAME = r"(?P<name>[^\W\d_][\w'\u2019.-]{0,30}(?: [\w'\u2019.-]{1,30}){0,2})"
_ASIDE = r"(?: ?\((?P<aside>[^()]*)\))?"
_LABELLED = re.compile(rf"{_NAME}{_ASIDE} ?:(?!\d\d)\s*(?P<text>.*)")
_TAGGED = re.compile(rf"< ?{_NAME} ?>{_ASIDE} ?:?\s*(?P<text>.*)")
_CUE = re.compile(rf"{_NAME}{_ASIDE}")
_DOTTED = re.compile(rf"{_NAME}{_ASIDE}\. (?P<text>.+)")
_EMPHASIS = re.compile(r"(?<![\w*])[_*]+(?=[^\s_*])|(?<=[^\s_*])[_*]+(?![\w*])")
_BRACKETED_ASIDE = re.compile(rf"^{_NAME} ?\[(?P<aside>[^\[\]:]*)\](?=[:.])")
_LISTED = re.compile(rf"{_NAME}(?:(?: ?[:,;=(\t]| [-\u2013\u2014] )(?P<text>.*))?")
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HEADING = re.compile(rf"(?:scene|act)(?: ?\d+| (?:[ivx]+|{_NUMBERS})\b| ?:|$)|(?:int|ext)[./]", re.IGNORECASE)
_TRANSITION = re.compile(
    r"(?:fade (?:in|out|to black)|\w+ to:|(?:the )?end|curtain|blackout)[.:]?|[\W_]+", re.IGNORECASE
)
_BYLINE = re.compile(r"(?:[Ww]ritten )?[Bb]y(?: [A-Z][\w.-]*){1,4}")
_CONTINUED = re.compile(r" ?\(cont(?:['\u2019]?d|inued|inuing)?\.?\)|[,;/] ?cont['\u2019]?d(?=\))", re.IGNORECASE)
_UNSEEN = re.compile(
    r"\((?:v\.? ?o\.?|o\.? ?[sc]\.?|voice[ -]?over|off(?:[ -]?(?:stage|screen|camera))?)(?:\)|[,;] ?([^()]*\)))",
    re.IGNORECASE,
)
_SHOT = re.compile(
    r"^(?:(?:CLOSE(?:[ -]?UP)?|ANGLE|WIDE|TIGHT|PAN|BACK)(?: SHOT)? (?:ON|TO)|\w+ SHOT|CLOSE[ -]?UP)\b[ :.-]*"
)
_TITLE = re.compile(r"(?:THE|AN?) [A-Z' ]{1,60}|[A-Z][a-z']*(?: (?:[A-Z][a-z']+|an?|the|of|in|on|at|to|and|for)){1,7}")
_TAG_OR_NOTE = re.compile(r"(\[[^\[\]]*\])|(?<=\s)(?=< ?[^\W\d][\w .]{0,40}>)")
_ENDED = re.compile(r"""[.!?\u2026]["'\u201d\u2019)]*$|[)\]]$""")
_LONG_ENOUGH_TO_WRAP = 60
_LISTS = {"cast": "cast", "characters": "cast", "dramatis personae": "cast", "places": "places"}
_IGNORED_KEYS = ("author", "authors", "by", "credit", "source", "date", "draft date", "note", "notes", "setting")


@dataclass(slots=True)
class Paragraph:
    """A paragraph of action, speech or notes.

    `name` is the speaker's, or that of whoever or whatever a note is about. A voice-over is `unseen`.
    """

    line: int
    kind: Literal["action", "speech", "note"]
    text: str
    name: str = ""
    unseen: bool = False


@dataclass(slots=True)
class WrittenScene:
    """A scene as it is written."""

    line: int
    title: str
    seconds: float | None = None
    paragraphs: list[Paragraph] = field(default_factory=list)

    @property
    def is_elsewhere(self) -> bool:
        """Whether the scene is in a new place, as a screenplay's INT. or EXT. says."""
        return bool(re.search(r"\b(?:int|ext)[./]", self.title, re.IGNORECASE))


@dataclass(slots=True)
class Script:
    """A script split into its title, lists and scenes, before its English is read."""

    path: Path
    title: str = ""
    cast: list[Paragraph] = field(default_factory=list)
    places: list[Paragraph] = field(default_factory=list)
    lexicons: list[Path] = field(default_factory=list)
    scenes: list[WrittenScene] = field(default_factory=list)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}: line {line}: {problem}")


def parse_layout(text: str, path: Path) -> Script:
    lines = re.split(r"\r\n?|\n", _EMPHASIS.sub("", unicodedata.normalize("NFC", text)))
    layout = _Layout(Script(path))
    for number, line in enumerate(with_labelled_speeches(lines), 1):
        layout.add(number, line)
    script = layout.script
    if not any(scene.paragraphs for scene in script.scenes):
        raise InputError(f"{path}: nothing happens in it; write a line such as 'Ally waves.' or 'Ally: Hello!'")
    return script


class _Layout:
    def __init__(self, script: Script) -> None:
        self.script = script
        self._line = self._indent = self._open_indent = 0
        self._listing: list[Paragraph] | None = None
        self._open: Paragraph | None = None
        """The paragraph that the next line may continue."""
        self._cued = self._has_sentences = False

    def add(self, number: int, raw: str) -> None:
        self._line, self._indent = number, len(raw) - len(raw.lstrip())
        self._check_length(raw)
        text = " ".join("".join(filter(str.isprintable, word)) for word in raw.split())
        if not text:
            # Some editors put an empty line between a speaker's name and their words.
            if not (self._cued and self._open and not re.sub(r"\([^()]*\)", "", self._open.text).strip()):
                self._close()
        elif not text.startswith(("//", "[[")) and not self._row(raw):
            self._classify(_CONTINUED.sub("", re.sub(r"^[-*\u2022] ", "", text)).strip())

    def _classify(self, text: str) -> None:
        script = self.script
        if self._heading(text) or self._setting(text) or (_TRANSITION.fullmatch(text) and not self._cued):
            self._close()
        elif not (script.title or script.scenes or script.cast or self._listing is not None) and _TITLE.fullmatch(text):
            script.title = text
        elif not self._list_entry(text):
            self._body(_BRACKETED_ASIDE.sub(r"\g<name> (\g<aside>)", text if self._cued else _SHOT.sub("", text)))

    def _row(self, raw: str) -> bool:
        """Read a row of the paper's table (scene, story script, actions, duration). Return whether it was one."""
        cells = [" ".join(cell.split()) for cell in re.split(r"[\t|]", raw.strip().strip("|"))]
        if len(cells) < 3 or not (cells[0].isdecimal() or cells[0].lower() == "scene"):
            return False
        if cells[0].isdecimal():
            self._begin_scene(f"Scene {cells[0]}", None)
            for cell in filter(None, cells[1:3]):
                self._close()
                self._body(cell)
            for cell in filter(None, cells[3:]):
                self._set_duration(cell)
        self._close()
        return True

    def _heading(self, text: str) -> bool:
        bare = text.lstrip("# ")
        if _HEADING.match(bare) or text.startswith("##"):
            if bare.lower().rstrip(": ") in _LISTS:
                return self._setting(bare)
            self._begin_scene(*split_duration(bare))
        elif text.startswith("#"):
            self.script.title = self.script.title or bare
        else:
            return False
        return True

    def _setting(self, text: str) -> bool:
        key, colon, value = (part.strip() for part in text.partition(":"))
        key = key.lower()
        if read_duration(text) is not None and not self._cued:
            self._set_duration(text)
        elif key in _LISTS:
            self._take_title()
            self._listing = getattr(self.script, _LISTS[key])
            for entry in re.findall(r"(?:[^,;(]|\([^()]*\))+", value.replace(" and ", ",")):
                if entry.strip(" .") and not self._list_entry(entry.strip(" .")):
                    problem = "is listed already, or is not a name of at most three words"
                    raise self.script.error(self._line, f"'{entry.strip():.40}' {problem}.")
            if value and not value.endswith(","):
                self._listing = None
        elif colon and key in ("duration", "length", "time duration"):
            self._set_duration(value)
        elif colon and key == "title":
            self.script.title = value
        elif colon and key == "lexicon":
            self.script.lexicons.append(self.script.path.parent / value.strip("\"'").replace("\\", "/"))
        else:
            return bool(colon and key in _IGNORED_KEYS) or bool(_BYLINE.fullmatch(text))
        return True

    def _list_entry(self, text: str) -> bool:
        """Add an entry to the open list, and return whether the line was one.

        A list ends at the first line that is no entry, or that is about somebody who is in it already.
        """
        listing = self._listing
        if listing is None:
            return False
        found = _LISTED.fullmatch(text)
        is_sentence = found and found["text"] is None and " " in text and _ENDED.search(text)
        if not found or is_sentence or any(each.name.casefold() == found["name"].casefold() for each in listing):
            self._listing = None
            return False
        if len(listing) == MAX_LISTED:
            raise self.script.error(self._line, f"a list has at most {MAX_LISTED} entries; end it with 'Scene 1'.")
        listing.append(Paragraph(self._line, "note", found["text"] or "", found["name"].rstrip(".")))
        return True

    def _body(self, text: str) -> None:
        speech: Paragraph | None = None
        for piece in filter(None, (each.strip() for each in _TAG_OR_NOTE.split(text) if each)):
            is_direction = piece.startswith("[") and piece.endswith("]") and not _LABELLED.fullmatch(piece[1:-1])
            # A direction within a speech does not end it.
            if speech and is_direction:
                self._continue(speech, f"({piece[1:-1]})")
            elif speech and not piece.startswith(("[", "<")):
                self._continue(speech, piece)
            else:
                self._piece(piece)
                speech = self._open if self._open and self._open.kind == "speech" else None

    def _piece(self, text: str) -> None:
        bracketed = text.startswith("[") and text.endswith("]")
        if bracketed and (note := _LABELLED.fullmatch(text[1:-1].strip())):
            speaking = self._open if self._open and self._open.kind == "speech" else None
            self._start("note", note["text"], note["name"])
            self._open = None
            if speaking and not speaking.text:
                self._start("speech", "", speaking.name).unseen = speaking.unseen
        elif self._open and self._open.kind == "speech" and not self._open.text:
            self._continue(self._open, f"({text[1:-1]})" if bracketed else text)
        elif bracketed:
            self._start("action", text[1:-1])
        elif label := self._label_of(text):
            self._start_speech(label, label["text"])
        elif (cue := _CUE.fullmatch(text)) and self._is_cue(cue["name"]):
            self._start_speech(cue, "")
            self._cued = True
        elif self._open and (self._cued or self._is_wrapped(self._open.text, text)):
            self._continue(self._open, text)
        else:
            self._start("action", text)

    def _label_of(self, text: str) -> re.Match[str] | None:
        if (dotted := _DOTTED.fullmatch(text)) and not self._cued and self._is_a_listed_speaker(dotted["name"]):
            return dotted
        label = _TAGGED.fullmatch(text) or _LABELLED.fullmatch(text)
        return label if label and self._is_label(label) else None

    def _is_label(self, label: re.Match[str]) -> bool:
        """Return whether the match is a speaker's label. 'Old Man:' is one, but not 'She whispers:'."""
        words = label["name"].split()
        if label.re is _TAGGED or self._is_listed(label["name"]):
            return True
        return not self._cued and all(word[0].isupper() or word[0].isdigit() for word in words[1:])

    def _is_a_listed_speaker(self, name: str) -> bool:
        listed = (word for entry in self.script.cast for word in entry.name.upper().split())
        return name.isupper() and name.lower() not in TITLES and name.split()[-1] in listed

    def _is_cue(self, name: str) -> bool:
        return self._is_listed(name) or (name.isupper() and not name.endswith(".") and not self._cued)

    def _is_listed(self, name: str) -> bool:
        return any(entry.name.casefold() == name.casefold() for entry in self.script.cast)

    def _is_wrapped(self, before: str, text: str) -> bool:
        if self._indent > self._open_indent or before.count("\u201c") > before.count("\u201d") or before.count('"') % 2:
            return True
        return not _ENDED.search(before) and (text[0].islower() or len(before) > _LONG_ENOUGH_TO_WRAP)

    def _start_speech(self, label: re.Match[str], text: str) -> None:
        if label["name"].lower() in ("action", "actions"):
            self._start("action", text)
        else:
            self._continue(
                self._start("speech", "", label["name"]), f"({label['aside']}) {text}" if label["aside"] else text
            )

    def _start(self, kind: Literal["action", "speech", "note"], text: str, name: str = "") -> Paragraph:
        self._open, self._open_indent, self._cued = Paragraph(self._line, kind, text, name), self._indent, False
        self._scene().paragraphs.append(self._open)
        return self._open

    def _continue(self, paragraph: Paragraph, text: str) -> None:
        if paragraph.kind == "speech" and _UNSEEN.search(text):
            paragraph.unseen = True
            text = _UNSEEN.sub(lambda found: f"({found[1]}" if found[1] else "", text)
        paragraph.text = f"{paragraph.text} {text}".strip()
        self._check_length(paragraph.text)

    def _close(self) -> None:
        self._open, self._cued = None, False

    def _begin_scene(self, title: str, seconds: float | None) -> None:
        self._take_title()
        scenes, self._listing = self.script.scenes, None
        # An act's heading, or a scene's number above its place, opens no scene of its own.
        if scenes and not scenes[-1].paragraphs and not title.lower().startswith("scene"):
            scenes[-1].title = f"{scenes[-1].title}: {title}"
        elif scenes and not scenes[-1].paragraphs and scenes[-1].seconds is None:
            scenes[-1] = WrittenScene(self._line, title)
        else:
            scenes.append(WrittenScene(self._line, title))
        if seconds is not None:
            self._set_seconds(seconds)

    def _take_title(self) -> None:
        """Take the lines before the first heading as a title page, if they are not sentences."""
        scenes = self.script.scenes
        if len(scenes) == 1 and not scenes[0].title and not self._has_sentences:
            above = [
                each.text if each.kind == "action" else f"{each.name} {each.text}" for each in scenes[0].paragraphs
            ]
            self._has_sentences = any(map(_ENDED.search, above))
            if not self._has_sentences:
                self.script.title = self.script.title or "".join(above[:1]).strip()
                scenes.clear()

    def _set_duration(self, text: str) -> None:
        seconds = read_duration(text)
        if seconds is None:
            raise self.script.error(self._line, f"""'{text:.40}' is not a duration; write 40", 1'30" or 90 s.""")
        self._set_seconds(seconds)

    def _set_seconds(self, seconds: float) -> None:
        scene, self._listing = self._scene(), None
        if scene.seconds not in (None, seconds):
            raise self.script.error(self._line, "this scene has a duration already; begin another with 'Scene 2'.")
        if not 0 < seconds <= MAX_SCENE_SECONDS:
            raise self.script.error(self._line, f"a scene must last from 1 s to {MAX_SCENE_SECONDS / 60:g} minutes.")
        scene.seconds = seconds

    def _scene(self) -> WrittenScene:
        if not self.script.scenes:
            self.script.scenes.append(WrittenScene(self._line, ""))
        return self.script.scenes[-1]

    def _check_length(self, text: str) -> None:
        if len(text) > MAX_PARAGRAPH_LETTERS:
            limit = f"a paragraph has at most {MAX_PARAGRAPH_LETTERS} letters; break it up with empty lines."
            raise self.script.error(self._line, limit)
