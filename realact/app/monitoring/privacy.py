"""Writes a sign that tells visitors what this site senses and stores. Every sentence follows from its settings."""

import ipaddress
import json
import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from realact.app.monitoring.sign_translation import SignTranslator
from realact.engine.scenarios.registry import SCENARIOS, ScenarioClass, find_scenario, is_file
from realact.recording.expiry import Holding
from realact.sensors.settings import SensorSettings
from realact.site.hours import OpeningHours
from realact.site.loading import SiteConfig

TITLE = "This exhibit responds to you"
BLANK = "_" * 24
EARLIER = {".mcap": "Movements", ".log": "The times and game results"}
LEGAL_NOTE = (
    "This text is a starting point, not legal advice. Put the sign where people can read it before they come into "
    "view. Your legal adviser may add the legal basis and visitors' rights."
)
SMILE_NOTE = (
    "The EU AI Act requires notice where emotions are inferred from biometric data, and bans that in workplaces and "
    "education. Ask your adviser whether detecting smiles counts. To stop it, set face = false under [perception]."
)


@dataclass(frozen=True, slots=True)
class Sign:
    """The text of a privacy sign.

    `sections` has the paragraphs under each heading. `notes` are for the operator, and do not go on the sign.
    `translations` are the same sign in the site's other languages.
    """

    title: str
    sections: dict[str, list[str]]
    notes: list[str]
    language: str = "en"
    translations: tuple["Sign", ...] = ()

    def as_text(self) -> str:
        blocks = []
        for sign in self, *self.translations:
            blocks.append(sign.title.upper())
            blocks += ["\n".join([heading, *map(_item, texts)]) for heading, texts in sign.sections.items()]
        blocks.append("\n".join(["---- For the operator. Leave this part off the sign. ----", *map(_item, self.notes)]))
        return "\n\n".join(blocks) + "\n"


def privacy_sign(
    config: SiteConfig,
    *,
    own_files: bool = False,
    holdings: Sequence[Holding] = (),
    own_scenario: ScenarioClass | None = None,
) -> Sign:
    """Write the sign for a site whose folders have these `holdings`.

    `own_files` says that the run was given --record or --trace, whose files nothing deletes. `own_scenario` is the
    class in the file that the site names, if it is loaded.
    """
    staff = config.staff
    scenario = own_scenario if is_file(config.scenario) else find_scenario(config.scenario)
    sections = {
        "What it senses": [*_sensed(config), *([scenario.PRIVACY] if scenario and scenario.PRIVACY else [])],
        "What it keeps": list(_kept(config, own_files, holdings)),
        "Where it goes": list(_sent(config)),
        "Questions": [f"This exhibit is run by {staff.operator or BLANK}", f"Contact: {staff.contact or BLANK}"],
    }
    notes, signs = list(_notes(config, own_files)), []
    for language in config.stage.texts_by_language:
        translator = SignTranslator(language, staff)
        title = translator.translate(TITLE)
        own = {translator.translate(name): list(map(translator.translate, texts)) for name, texts in sections.items()}
        signs.append(Sign(title, own, [], language))
        if translator.missing:
            notes.append(f"The sign in '{language}' is partly English. Add these lines under [staff.sign.{language}]:")
            notes += [f'{json.dumps(key, ensure_ascii=False)} = "..."' for key in translator.missing]
    return replace(signs[0], notes=notes, translations=tuple(signs[1:]))


def _watching(config: SiteConfig) -> list[SensorSettings]:
    """Return the sensors that watch real people."""
    return [each for each in config.sensors if each.where.descriptor.privacy and not each.where.is_stand_in]


def _sees_people(config: SiteConfig) -> bool:
    return any(each.gives_positions or each.sees_hands_or_faces for each in _watching(config))


def _reads_smiles(config: SiteConfig) -> bool:
    return config.perception.face and any("smile" in each.cues() for each in _watching(config))


def _sensed(config: SiteConfig) -> Iterator[str]:
    if not (_watching(config) or config.hearing.enabled):
        yield "No camera or microphone is in use. The character answers only to its buttons."
        return
    yield from dict.fromkeys(each.where.descriptor.privacy for each in _watching(config))
    if config.hearing.enabled and config.hearing.free_text:
        yield "A microphone is on. While you are at the exhibit, what you say is turned into text."
    elif config.hearing.enabled:
        yield "A microphone is on. When the character asks you something, it recognises what you say."
    if _reads_smiles(config):
        yield "It detects whether you smile."
    elif _sees_people(config):
        yield "It does not look for smiles or any other expression."
    if config.character.expressivity.adopt:
        yield "The character copies how large and quick your gestures are, until you leave."
    yield "It does not identify you, and will not recognise you if you come back."
    if config.hours != OpeningHours():
        yield "While the exhibit is closed, it senses nothing."


def _kept(config: SiteConfig, own_files: bool, holdings: Sequence[Holding]) -> Iterator[str]:
    storage, sees_people = config.storage, _sees_people(config)
    by_network = any(each.where.network for each in _watching(config))
    yield f"No pictures, video or sound are stored{' by this computer' if by_network else ''}."
    # A file's age counts from when it was closed.
    deleted = _deleted_after(storage.keep_days + storage.rotate_hours / 24)
    if storage.recordings or own_files:
        what = "Your movements, as the points of a stick figure," if sees_people else "Your actions"
        smiles = " So is how much you smile." if _reads_smiles(config) else ""
        yield f"{what} are stored with the time.{smiles} {f'They are kept for {BLANK}' if own_files else deleted}"
    elif sees_people:
        yield f"Your movements{' and smiles' if _reads_smiles(config) else ''} are not stored."
    if config.hearing.enabled:
        yield _speech_kept(config, own_files)
    if storage.logs:
        yield f"The times of visits and the results of games are logged, with no names. {deleted}"
    for suffix, what in EARLIER.items():
        if days := [each.keep_days for each in holdings if each.suffix == suffix and not each.in_use]:
            yield f"{what} from earlier visits are still stored. {_deleted_after(max(days))}"
    if any(each.overdue for each in holdings):
        yield "Some older records are past that time and have not been deleted yet."
    elif holdings or storage.logs or (storage.recordings and not own_files):
        yield "If the exhibit is switched off when that time comes, they are deleted when it is next switched on."
    yield "Daily totals are kept, such as the number of visits and games. They do not say who came."


def _speech_kept(config: SiteConfig, own_files: bool) -> str:
    if not (config.storage.recordings or config.storage.logs or own_files):
        return "What you say is not stored."
    if config.hearing.transcripts:
        return "What you say is stored as text, for as long as the other records."
    return "Your words are not stored, only when you spoke and which of the offered answers you chose."


def _deleted_after(days: float) -> str:
    return f"They are deleted after about {math.ceil(days)} day{'s' * (days > 1)}."


def _sent(config: SiteConfig) -> Iterator[str]:
    links = [each.peer.host for each in config.realizers if each.descriptor.form]
    sensors = [each.where.network.host for each in config.sensors if each.where.network]
    said = {
        "What is sensed travels between the computers that run this exhibit.": any(map(_is_remote, links + sensors)),
        "Staff can watch a live stick figure from another computer, but no video.": _is_remote(config.stage.host),
        "The microphone's sound may travel between the computers that run this exhibit.": config.hearing.uses_page
        and (_is_remote(config.stage.host) or bool(config.stage.host_names)),
        "Web pages that show the character are told what it notices, but get no video.": bool(
            config.stage.embed_origins
        ),
        "A monitoring system is told the daily totals, and whether anyone is here.": config.staff.mqtt is not None,
        **{each.descriptor.privacy: True for each in config.realizers if each.descriptor.privacy},
    }
    yield from [text for text, true in said.items() if true] or ["Nothing about you leaves this computer."]


def _notes(config: SiteConfig, own_files: bool) -> Iterator[str]:
    if any(each.where.is_stand_in for each in config.sensors):
        yield "This is a rehearsal. Print the sign when the real sensors are in use, or it will leave them out."
    yield LEGAL_NOTE
    if not (config.staff.operator and config.staff.contact):
        yield 'Fill in the blanks with "operator" and "contact" under [staff].'
    if _reads_smiles(config):
        yield SMILE_NOTE
    if config.storage.recordings or own_files:
        yield "Stored skeletons may be personal data, even with no name."
    if config.hearing.enabled and config.hearing.free_text:
        yield "Your own programs can be given what visitors say. Add what they store or send."
    if own_files:
        yield "This run has --record or --trace. Nothing deletes those files, so fill in how long you keep them."
    for package in dict.fromkeys(each.added_by for each in (*config.sensors, *config.realizers) if each.added_by):
        yield f"RealAct cannot know what the package {package} senses, stores or sends. Check that the sign is true."
    if any(each.where.network for each in config.sensors) or any(each.descriptor.form for each in config.realizers):
        yield "RealAct cannot know what other programs on its network addresses sense, store or pass on. Add that."
    if is_file(config.scenario) or (not config.script and SCENARIOS.package(config.scenario)):
        yield "This site has a scenario of its own. Add anything that it stores or sends."
    yield "After a change to the settings, print the sign again from the health page."


def _is_remote(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() != "localhost"


def _item(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
