"""Measures the voice: how soon its sound comes, how much of it a recogniser gets, and how true its timing is.

    python tools/bench_voice.py words|timing|spelling
    python tools/bench_voice.py latency PYTHON

PYTHON is the interpreter of another environment, with the GPL package piper-tts as a yardstick. The recogniser is
Moonshine base and the aligner is PocketSphinx. The sentences are model-written, and no word was mended for them.
"""

import re
import subprocess
import sys
import time
from difflib import SequenceMatcher
from functools import cache

import numpy as np
from scipy.signal import resample_poly

from realact.character.affect import CALM
from realact.character.personality import Personality
from realact.character.prosody import prosody_of
from realact.character.style import style_of
from realact.messages.speech import Line
from realact.voice.analogy import Analogy
from realact.voice.lexicon import DICTIONARY
from realact.voice.models import model_paths
from realact.voice.normalise import normalise
from realact.voice.recogniser import Recogniser
from realact.voice.settings import VoiceSettings
from realact.voice.synthesiser import Synthesiser

RATE = 16000
VOICES = {"woman": "ljspeech", "man": "john"}
# What is written, and after a bar what a person would say, where that differs.
SENTENCES = """\
The lighthouse was built in 1874 and restored in 2009.|The lighthouse was built in eighteen seventy four and restored \
in two thousand and nine
Dr. Margaret Wilson will lead the next tour.|Doctor Margaret Wilson will lead the next tour
About 75% of our visitors come by train.|About seventy five percent of our visitors come by train
A family ticket costs $28 on weekends.|A family ticket costs twenty eight dollars on weekends
Our garden opens on March 3rd, if the weather allows.|Our garden opens on March third if the weather allows
This whale weighed more than 40,000 pounds.|This whale weighed more than forty thousand pounds
Mr. Johnson found these coins near Liverpool.|Mister Johnson found these coins near Liverpool
Take the stairs to the 2nd floor and turn left.|Take the stairs to the second floor and turn left
You have won 7 games out of 12.|You have won seven games out of twelve
Leonardo da Vinci kept notebooks all his life.
Elizabeth and Thomas sailed from Boston to Lisbon.
Did you know that an octopus has three hearts?
Please leave your umbrella with the staff downstairs.
Nobody knows who painted the ceiling of this room.
What a surprise, I was sure you would choose paper!
The children laughed when the dragon sneezed.
Charles Darwin spent five years aboard the Beagle.
If you get lost, just follow the yellow arrows.
These fossils were discovered in northern Argentina.
Could you step back a little, so that I can see you?
The orchestra practises here every Thursday evening.|The orchestra practices here every Thursday evening
My favorite object is the tiny silver elephant.
Volcanoes shaped most of the islands in the Pacific.
It was lovely to meet you, and I hope you come back soon.""".splitlines()
YARDSTICK = """
import sys, time, onnxruntime, piper_tts as piper
voice = piper.PiperVoice.load(sys.argv[1])
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
voice.session = onnxruntime.InferenceSession(sys.argv[1], options)
for text in sys.stdin:
    start = time.process_time()
    next(iter(voice.synthesize(text.strip())))
    print(time.process_time() - start, flush=True)
"""


def heard(synthesiser, line):
    """Return a line's sound at 16 kHz, with 0.2 s of silence on each side."""
    sound = np.frombuffer(b"".join(synthesiser.audio(line)), "<i2") / 32768
    return np.pad(resample_poly(sound, RATE, synthesiser.rate(line)), RATE // 5).astype(np.float32)


_recogniser = cache(Recogniser)


def recognise(sound, folder=None):
    return _recogniser(folder).hear(sound).transcript().text


def word_errors(said, transcript):
    """Return the edit distance in words. The transcript's digits are written out first."""
    transcript = transcript.replace("per cent", "percent")
    said, got = (re.findall("[a-z']+", text.lower()) for text in (said, " ".join(normalise(transcript.split()))))
    row = list(range(len(got) + 1))
    for count, word in enumerate(said, 1):
        above, row = row, [count]
        for at, other in enumerate(got):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


@cache
def _aligner():
    from pocketsphinx import Decoder

    return Decoder(lm=None, bestpath=False, loglevel="FATAL")


def timing_errors(voicing, sound):
    """Return how much later each phone starts than the aligner says. It is given only the words and the sound."""
    decoder, pcm = _aligner(), (sound * 32767).astype("<i2").tobytes()
    text = " ".join(normalise(voicing.line.text.split())).lower()
    for prepare in (lambda: decoder.set_align_text(text), decoder.set_alignment):
        prepare()
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()
    words = (word for word in decoder.get_alignment() if word.name[0] not in "<[")
    theirs = [(phone.name, phone.start / 100 - 0.2) for word in words for phone in word]
    ours = [phone.symbol.rstrip("012") for phone in voicing.phones]
    blocks = SequenceMatcher(None, ours, [name for name, _ in theirs], autojunk=False).get_matching_blocks()
    return [voicing.phones[a + n].start - theirs[b + n][1] for a, b, size in blocks for n in range(size)]


def _prosody(personality):
    return prosody_of(style_of(Personality.parse(personality), CALM))


def words():
    synthesiser = Synthesiser(VoiceSettings())
    for voice, personality, variant in (
        ("woman", "neutral", 0),
        ("man", "neutral", 0),
        ("woman", "HELS", 0),
        ("man", "LEHS", 0),
        ("woman", "neutral", 1),
    ):
        wrong = total = 0
        for seed, sentence in enumerate(SENTENCES):
            text, said = sentence.split("|")[0], sentence.split("|")[-1]
            transcript = recognise(heard(synthesiser, Line(text, _prosody(personality), seed, voice, variant)))
            if errors := word_errors(said, transcript):
                print("   ", transcript)
            wrong, total = wrong + errors, total + len(said.split())
        print(f"{VOICES[voice]}, {personality}, variant {variant}: {1 - wrong / total:.1%} of {total}", flush=True)


def timing():
    synthesiser = Synthesiser(VoiceSettings())
    for voice, name in VOICES.items():
        lines = [Line(each.split("|")[0], seed=7, voice=voice) for each in SENTENCES if "practises" not in each]
        errors = [each for line in lines for each in timing_errors(synthesiser.voicing(line), heard(synthesiser, line))]
        share, bias = np.mean(np.abs(errors) <= 0.05), 1000 * np.median(errors)
        print(f"{name}: {share:.1%} of {len(errors)} phones start within 50 ms; median {bias:+.0f} ms", flush=True)


def latency(python):
    for voice, name in VOICES.items():
        synthesiser, rows = Synthesiser(VoiceSettings(), voice), []
        synthesiser.load()
        command = [python, "-c", YARDSTICK, model_paths(name)[0]]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as yardstick:
            # The yardstick would take the "Dr." of a name for a whole sentence, and make only that.
            for sentence in ["Warming up.", *(each for each in SENTENCES if ". " not in each)]:
                line = Line(sentence.split("|")[0], _prosody("HEHS"))
                print(line.text, file=yardstick.stdin, flush=True)
                theirs, start = float(yardstick.stdout.readline()), time.process_time()
                next(synthesiser.audio(line))
                if 2 <= synthesiser.voicing(line).seconds <= 5:
                    rows.append((time.process_time() - start, theirs))
        (ours, theirs), ratios = 1000 * np.median(rows, axis=0), np.divide(*np.transpose(rows))
        print(
            f"{name}: first audio after {ours:.0f} ms of CPU against {theirs:.0f}, over {len(rows)} sentences; "
            f"ratio {np.median(ratios):.2f}, at worst {ratios.max():.2f}"
        )


def spelling():
    known = dict(line.split(" ", 1) for line in DICTIONARY.read_text("ascii").splitlines())
    held_out = {word: known.pop(word) for word in [word for word in known if word.isalpha()][::400]}
    analogy, start, shares = Analogy(known), time.process_time(), []
    for word, phones in held_out.items():
        guess, truth = (re.findall("[A-Z]+", each) for each in (" ".join(analogy.guess(word)), phones))
        shares.append(SequenceMatcher(None, guess, truth).ratio())
    print(
        f"{len(shares)} words taken out of the dictionary: {np.mean(np.equal(shares, 1)):.0%} wholly right, "
        f"{np.mean(shares):.0%} of phones, {1000 * (time.process_time() - start) / len(shares):.0f} ms each"
    )


if __name__ == "__main__":
    {"words": words, "timing": timing, "latency": latency, "spelling": spelling}[sys.argv[1]](*sys.argv[2:])
