"""Fills the schema with a site's gestures and characters."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import get_args
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, Graph, Literal, Namespace, URIRef

from realact.bml.natural_timing import FACE
from realact.character.affect import BASIC_EMOTIONS, BasicEmotion
from realact.character.personality import NAMED_TYPES, TRAITS, Personality
from realact.character.reflex_tree import REACTIONS, reaction_of
from realact.character.settings import EmotionSettings
from realact.engine.scenarios.story.settings import StoryCharacter
from realact.messages.reflex import Reaction
from realact.messages.style import BodyPart, GestureKind
from realact.motion.body_shape import load_body_shape
from realact.motion.catalogue import load_gestures
from realact.motion.definitions import Category, GestureDefinition
from realact.site.loading import Site

NAMESPACE = Namespace("urn:realact:ontology#")

# The paper's five parts of the body and four categories of motion, for our parts and kinds.
PARTS: dict[BodyPart, str] = {
    "head": "Head",
    "shoulders": "UpperBody",
    "torso": "UpperBody",
    "left_arm": "Hands",
    "right_arm": "Hands",
    "legs": "LowerBody",
}
CATEGORIES: dict[Category, tuple[GestureKind, ...]] = {
    "interaction": ("game", "reflex"),
    "communication": ("emblem", "beat", "deictic"),
    "emotional": ("expression", "reaction", "self_adaptor", "posture_shift", "twitch", "idle"),
}
FACE_LEXEMES: dict[BasicEmotion, str] = {
    "happy": "JOY",
    "sad": "SADNESS",
    "angry": "ANGER",
    "fear": "FEAR",
    "disgust": "DISGUST",
    "surprise": "SURPRISE",
}

Value = URIRef | str | float


def build_graph(site: Site, cast: Sequence[StoryCharacter] = ()) -> Graph:
    """Build a site's ontology. Its characters are a story's `cast`, or else the site's own and the named types."""
    graph = Graph(bind_namespaces="core").parse(Path(__file__).with_name("schema.ttl"))
    for kind, names in {
        "Emotion": [name.title() for name in BASIC_EMOTIONS],
        "Reaction": [name.title() for name in REACTIONS],
        "MotionCategory": [name.title() for name in get_args(Category)],
        "BodyPart": ["Face", *PARTS.values()],
    }.items():
        for name in names:
            _describe(graph, name, kind)
    for lexeme, gesture in load_gestures(site.gesture_files).items():
        _add_gesture(graph, lexeme, gesture)
    for emotion, lexeme in FACE_LEXEMES.items():
        name = f"face.{lexeme}"
        segment = _add_segment(graph, name, "Face", (emotion,), FACE[1], FACE[2])
        facts: dict[str, Value] = {"lexeme": lexeme, "kind": "face", "isComposedOf": segment}
        _describe(graph, name, "KeyFrameAnimation", hasCategory=NAMESPACE.Emotional, **facts)
    config = site.config
    for member in cast:
        _add_character(graph, member.name, member.personality, member.skeleton, member.reaction, config.emotion)
    if not cast:
        for name, personality in (NAMED_TYPES | {config.character.name: config.character.personality}).items():
            reaction = reaction_of(personality, config.character.reflex_tree)
            _add_character(graph, name, personality, config.stage.skeleton, reaction, config.emotion)
    return graph


def _add_gesture(graph: Graph, lexeme: str, gesture: GestureDefinition) -> None:
    name, is_reflex = f"gesture.{lexeme}", gesture.kind == "reflex"
    category = gesture.category or next(each for each, kinds in CATEGORIES.items() if gesture.kind in kinds)
    kind = "InverseKinematicsAnimation" if is_reflex else "KeyFrameAnimation"
    animation = _describe(graph, name, kind, lexeme=lexeme, kind=gesture.kind, hasCategory=NAMESPACE[category.title()])
    for part in dict.fromkeys(PARTS[each] for each in gesture.body_parts()):
        segment = _add_segment(graph, name, part, gesture.emotions, gesture.sync[1], gesture.sync[-2])
        graph.add((animation, NAMESPACE.isComposedOf, segment))
    if is_reflex and (reaction := lexeme.partition("_")[0].lower()) in REACTIONS:
        graph.add((NAMESPACE[reaction.title()], NAMESPACE.isPerformedBy, animation))


def _add_segment(
    graph: Graph, animation: str, part: str, emotions: tuple[str, ...], start: float, end: float
) -> URIRef:
    movement = _describe(graph, f"{animation}.{part}.movement", "BodyPartMovement", movesBodyPart=NAMESPACE[part])
    for emotion in emotions:
        graph.add((movement, NAMESPACE.describesEmotion, NAMESPACE[emotion.title()]))
    facts: dict[str, Value] = {"hasBodyPartMovement": movement, "startTime": start, "duration": end - start}
    return _describe(graph, f"{animation}.{part}", "AnimationSegmentDescription", **facts)


def _add_character(
    graph: Graph, label: str, personality: Personality, skeleton: str, reaction: Reaction, emotions: EmotionSettings
) -> None:
    body = load_body_shape(skeleton)
    measures = {"eyeHeight": body.eye[1], "hipHeight": body.hips[1], "armLength": body.reach}
    traits = _describe(
        graph, f"personality.{label}", "Personality", **dict(zip(TRAITS, personality.ocean, strict=True))
    )
    for emotion in BASIC_EMOTIONS:
        name, gain = f"influence.{label}.{emotion}", emotions.proneness(personality, emotion)
        influence = _describe(graph, name, "EmotionInfluence", influences=NAMESPACE[emotion.title()], gain=gain)
        graph.add((traits, NAMESPACE.hasInfluence, influence))
    human = _describe(
        graph,
        f"character.{label}",
        "VirtualHuman",
        hasPersonality=traits,
        hasMorphology=_describe(graph, f"body.{skeleton}", "Morphology", **measures),
        reactsBy=NAMESPACE[reaction.title()],
    )
    graph.add((human, RDFS.label, Literal(label)))


def _describe(graph: Graph, name: str, owl_class: str, /, **facts: Value) -> URIRef:
    individual = NAMESPACE[quote(name)]
    graph.add((individual, RDF.type, OWL.NamedIndividual))
    graph.add((individual, RDF.type, NAMESPACE[owl_class]))
    for predicate, value in facts.items():
        literal = Literal(value if isinstance(value, str) else Decimal(f"{round(value, 4) + 0.0}"))
        graph.add((individual, NAMESPACE[predicate], value if isinstance(value, URIRef) else literal))
    return individual
