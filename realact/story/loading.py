"""From a script's file to a Story."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from realact.base.settings import read_text
from realact.character.fuzzy import story_role_of
from realact.character.fuzzy_settings import FuzzySettings
from realact.character.personality import TRAITS, Personality
from realact.character.reflex_tree import reaction_of
from realact.motion.catalogue import build_catalogue
from realact.site.loading import Site
from realact.story.beats import Beat, Feeling, Member, Scene, Story
from realact.story.inference import Inference, habits_of
from realact.story.lexicon import Lexicon
from realact.story.notes import COLOURS, Notes
from realact.story.people import StoryPerson
from realact.story.reading import Reader
from realact.story.script import MAX_SCRIPT_BYTES, lay_out

GESTURES = Path(__file__).with_name("gestures.toml")
MEANINGS_KEPT = 4


def with_story_gestures(site: Site) -> Site:
    files = {str(GESTURES): read_text(GESTURES), **site.gesture_files}
    return Site(site.config, files, build_catalogue(files))


def load_story(path: Path, site: Site, lexicons: tuple[Path, ...] = ()) -> Story:
    """`site` must have the story gestures. `lexicons` go over those that the script names."""
    return read_story(read_text(path, MAX_SCRIPT_BYTES), path, site, lexicons)


def read_story(text: str, path: Path, site: Site, lexicons: tuple[Path, ...] = ()) -> Story:
    script = lay_out(text, path)
    lexicon = Lexicon([*script.lexicons, *lexicons], site.catalogue)
    reader = Reader(script, lexicon)
    inferences = {person: Inference(reader.evidence[person], lexicon.meanings) for person in reader.people.cast}
    chosen = {notes.colour for notes in reader.notes.values()}
    colours = cycle([colour for colour in COLOURS.values() if colour not in chosen] or COLOURS.values())
    cast = [_member(person, reader, each, colours, lexicon, site) for person, each in inferences.items()]
    scenes = [
        Scene(draft.line, draft.title or f"Scene {number}", draft.seconds, draft.is_elsewhere, beats)
        for number, (draft, beats) in enumerate(zip(script.scenes, _with_feelings(reader, inferences), strict=True), 1)
    ]
    return Story(path, script.title or path.stem, tuple(cast), reader.places, tuple(scenes), tuple(reader.glosses))


def _member(
    person: StoryPerson, reader: Reader, inference: Inference, colours: Iterator[str], lexicon: Lexicon, site: Site
) -> Member:
    notes = reader.notes[person]
    personality = Personality(**dict(zip(TRAITS, inference.traits, strict=True)) | notes.traits)
    rules = _overruled(site.config.fuzzy, notes)
    given = ["personality"] if len(notes.traits) == len(TRAITS) else [*notes.traits]
    return Member(
        name=person.name,
        avatar=notes.avatar or person.gender or "woman",
        colour=notes.colour or next(colours),
        personality=personality,
        rules=rules,
        part=story_role_of(personality, rules),
        reaction=notes.reaction
        or reader.reactions.get(person)
        or reaction_of(personality, site.config.character.reflex_tree),
        place=notes.place,
        meanings=tuple(inference.meanings[:MEANINGS_KEPT]),
        given=(*given, *(key for key in ("role", "warmth", "reaction") if getattr(notes, key))),
        habits=habits_of(personality, lexicon, site.catalogue),
    )


def _overruled(rules: FuzzySettings, notes: Notes) -> FuzzySettings:
    """An author's role or warmth becomes the verdict of every rule."""
    verdicts = {
        key: (notes.role or role, notes.warmth or warmth) for key, (role, warmth) in rules.personality_rules.items()
    }
    return rules.model_copy(update={"personality_rules": verdicts})


def _with_feelings(reader: Reader, inferences: dict[StoryPerson, Inference]) -> Iterator[tuple[Beat, ...]]:
    """Each scene's beats, with the inferred emotions of those whose emotion the author did not give there."""
    overridden = [{beat.who for beat in beats if isinstance(beat, Feeling)} for beats in reader.scenes]
    before: defaultdict[tuple[int, int], list[Feeling]] = defaultdict(list)
    for person, inference in inferences.items():
        for evidence, emotion, level in inference.feelings():
            if evidence.scene is not None and person.name not in overridden[evidence.scene]:
                feeling = Feeling(line=evidence.line, who=person.name, emotion=emotion, level=level)
                before[evidence.scene, evidence.beat].append(feeling)
    for scene, beats in enumerate(reader.scenes):
        merged: list[Beat] = []
        for index, beat in enumerate(beats):
            merged += [beat, *(replace(each, joins=True) for each in before.get((scene, index), ()))]
        yield *merged, *before.get((scene, len(beats)), ())
