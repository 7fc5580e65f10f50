"""Reads a script into a cast and steps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from realact.character.fuzzy import story_role_of
from realact.character.personality import TRAITS, Personality
from realact.character.reflex_tree import reaction_of
from realact.engine.core import EngineSettings
from realact.engine.scenarios.story.settings import Scene, StoryCharacter, StorySettings, StoryStep, overruled
from realact.messages.style import Catalogue
from realact.motion.skeleton import load_skeleton
from realact.realizers.stage_settings import StageSettings
from realact.story.inference import Inference, habits_of
from realact.story.lexicon import Lexicon
from realact.story.notes import COLOURS
from realact.story.people import StoryPerson
from realact.story.reading import Gloss, Reader
from realact.story.script import parse_layout

GESTURES = Path(__file__).with_name("gestures.toml")
MEANINGS_KEPT = 4


@dataclass(frozen=True, slots=True)
class StoryReading:
    """The story that was read from the script at `path`, and what was made of each phrase."""

    path: Path
    story: StorySettings
    glosses: tuple[Gloss, ...]

    @property
    def not_understood(self) -> list[Gloss]:
        return [gloss for gloss in self.glosses if not gloss.name]


def read_story(
    text: str, path: Path, config: EngineSettings, catalogue: Catalogue, lexicons: tuple[Path, ...] = ()
) -> StoryReading:
    """Read a script. The catalogue must have the GESTURES. `lexicons` go over those that the script names."""
    script = parse_layout(text, path)
    lexicon = Lexicon([*script.lexicons, *lexicons], catalogue)
    reader = Reader(script, lexicon)
    inferences = {person: Inference(reader.evidence[person], lexicon.meanings) for person in reader.people.cast}
    chosen = {notes.colour for notes in reader.notes.values()}
    colours = cycle([colour for colour in COLOURS.values() if colour not in chosen] or COLOURS.values())
    cast = [_member(person, reader, each, colours, lexicon, config, catalogue) for person, each in inferences.items()]
    scenes = [
        Scene(
            line=draft.line,
            title=draft.title or f"Scene {number}",
            seconds=draft.seconds,
            is_elsewhere=draft.is_elsewhere,
            steps=steps,
        )
        for number, (draft, steps) in enumerate(zip(script.scenes, _with_feelings(reader, inferences), strict=True), 1)
    ]
    story = StorySettings(title=script.title or path.stem, cast=tuple(cast), places=reader.places, scenes=tuple(scenes))
    return StoryReading(path, story, tuple(reader.glosses))


def _member(
    person: StoryPerson,
    reader: Reader,
    inference: Inference,
    colours: Iterator[str],
    lexicon: Lexicon,
    config: EngineSettings,
    catalogue: Catalogue,
) -> StoryCharacter:
    notes = reader.notes[person]
    personality = Personality(**dict(zip(TRAITS, inference.traits, strict=True)) | notes.traits)
    part = story_role_of(personality, overruled(config.fuzzy, notes.role, notes.warmth))
    given = ["personality"] if len(notes.traits) == len(TRAITS) else [*notes.traits]
    avatar = notes.avatar or person.gender or "woman"
    skeleton = StageSettings.from_table({"avatar": avatar}, person.name).skeleton
    return StoryCharacter(
        name=person.name,
        avatar=avatar,
        skeleton=skeleton,
        eye_height=round(load_skeleton(skeleton).rest_position("LeftEye")[1], 2),
        colour=notes.colour or next(colours),
        personality=personality,
        role=notes.role or part.role_label,
        warmth=notes.warmth or part.warmth_label,
        reaction=notes.reaction
        or reader.reactions.get(person)
        or reaction_of(personality, config.character.reflex_tree),
        place=notes.place,
        meanings=tuple(inference.meanings[:MEANINGS_KEPT]),
        given=(*given, *(key for key in ("role", "warmth", "reaction") if getattr(notes, key))),
        habits=habits_of(personality, lexicon, catalogue),
    )


def _with_feelings(reader: Reader, inferences: dict[StoryPerson, Inference]) -> Iterator[tuple[StoryStep, ...]]:
    """Yield each scene's steps, with the inferred emotions of those whose emotion the author did not give there."""
    overridden = [{step.who for step in steps if step.feel} for steps in reader.scenes]
    before: defaultdict[tuple[int, int], list[StoryStep]] = defaultdict(list)
    for person, inference in inferences.items():
        for evidence, emotion, level in inference.feelings():
            if evidence.scene is not None and person.name not in overridden[evidence.scene]:
                feeling = StoryStep(line=evidence.line, who=person.name, feel=emotion, level=level)
                before[evidence.scene, evidence.step].append(feeling)
    for scene, steps in enumerate(reader.scenes):
        merged: list[StoryStep] = []
        for index, step in enumerate(steps):
            merged += [step, *(each.model_copy(update={"joins": True}) for each in before.get((scene, index), ()))]
        yield *merged, *before.get((scene, len(steps)), ())
