"""The `greta://` link to Greta, over ActiveMQ. Greta's feedback is in the headers of empty messages."""

from realact.bml.document import Block
from realact.bml.feedback import CANNOT_CREATE_BEHAVIOR, BlockProgress, BmlWarning
from realact.messages.style import Catalogue
from realact.realizers.dialects.dialect import original_id
from realact.realizers.dialects.greta import GretaDialect, greta_document
from realact.realizers.dialects.motions import load_motions
from realact.realizers.settings import RealizerSettings
from realact.realizers.topics import Headers, TopicLink
from realact.realizers.translating import TranslatingLink


class GretaLink(TranslatingLink, TopicLink):
    """A link that publishes translated blocks on Greta's topic and reads its feedback."""

    def __init__(self, settings: RealizerSettings, catalogue: Catalogue) -> None:
        super().__init__(settings, GretaDialect(load_motions("camille", settings.motions), catalogue))
        self.topic = self.peer.path or "BML"
        self.feedback_topic = settings.feedback_topic or "greta.output.feedback.BML"

    def send(self, block: Block, xml: str) -> None:
        """Translate and publish a block.

        Greta cannot stop one block alone, so a cancel is not sent, and a successor blends over what it interrupts.
        """
        if content := self.translate(block).content:
            self.request(greta_document(block, content))

    def receive_feedback(self, headers: Headers, body: bytes) -> None:
        block = original_id(headers.get("feedback-id", ""))
        match headers.get("feedback-type"):
            case "start":
                self.tell(BlockProgress(f"{block}:start", self.port.now()))
            case "end" | "stopped":
                self.tell(BlockProgress(f"{block}:end", self.port.now()))
            case "dead":
                self.tell(BmlWarning(block, CANNOT_CREATE_BEHAVIOR, "Greta dropped the block before it started."))
