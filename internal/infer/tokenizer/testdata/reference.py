"""Reference token ids, from Hugging Face's tokenizers.

python reference.py tiny
    trains the tiny tokenizers beside this file, and writes expected.json
python reference.py ids TEXTS.json MODEL...
    prints {model: [ids of each text]}, for TestRealModelsAgreeWithReference
"""

import io
import json
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

HERE: Path = Path(__file__).parent

TRAINING: list[str] = [
    "The bridge is closed, the mayor says. Is the bridge really closed?",
    "That's not true: I've just walked over the bridge, and it's open!",
    "They'll say anything... we're told the café there is closed too.",
    "BREAKING: 12 otters seen in the river at 10:30, says @user1 #otters",
    "No source, no story. Where is the source? aaaa aaaaaa ......",
    "Ünïcödé, ΟΔΟΣ, 橋 and 😀 are in the other story (http://example.org).",
]
UNSEEN: list[str] = [
    "",
    " ",
    "  two  blanks\t\ttabs\n\nlines \n mixed\u00a0nbsp\u3000wide  ",
    "it's IT'S 'tis ''s !'s I'd we'll 'l",
    "<s> </s> <unk> [SEP] [UNK] <|endoftext|> ##ed the</w>",
    "caf\u00e9 cafe\u0301 İstanbul ΟΔΟΣ Straße ǅ ﬁ 한글 橋は閉鎖",
    "👩\u200d🔬 ❤\ufe0f zero\u200bwidth soft\u00adhyphen nul\x00l bell\x07 \ufffd \ue000 next\x85line",
    "1,234.5 ½ x² ٣ $5 a+b=c ~^`| ¿qué? «so» £3",
    "..... aaaaa aaaaaaa thethethe bridges",
    "ª\u0301 the   bridge     पुल बंद है الجسر مغلق ▁ a▁▁b ",
    "e" * 20 + " " + "e" * 21,
]


def byte_level(prefix_space: bool) -> tuple[Tokenizer, trainers.Trainer]:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=prefix_space)
    alphabet: list[str] = pre_tokenizers.ByteLevel.alphabet()
    return tokenizer, trainers.BpeTrainer(vocab_size=340, special_tokens=["<s>", "</s>"], initial_alphabet=alphabet)


def bert_like(model: models.Model, lowercase: bool) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def word_piece(lowercase: bool) -> tuple[Tokenizer, trainers.Trainer]:
    model = models.WordPiece(unk_token="[UNK]", max_input_chars_per_word=20)
    return bert_like(model, lowercase), trainers.WordPieceTrainer(vocab_size=160, special_tokens=["[UNK]", "[SEP]"])


def characters() -> tuple[Tokenizer, trainers.Trainer]:
    model = models.BPE(unk_token="<unk>", end_of_word_suffix="</w>")
    trainer = trainers.BpeTrainer(vocab_size=140, special_tokens=["<unk>"], end_of_word_suffix="</w>")
    return bert_like(model, lowercase=True), trainer


def unigram(older: bool) -> tuple[Tokenizer, trainers.Trainer]:
    """XLM-RoBERTa's steps, as older and newer files have them, with a few rules of its normaliser."""
    tokenizer = Tokenizer(models.Unigram())
    compiled = normalizers.Precompiled(compiled_rules())
    if older:
        tokenizer.normalizer = compiled
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        )
    else:
        blanks = [normalizers.Strip(left=False, right=True), normalizers.Replace(Regex(" {2,}"), "▁")]
        tokenizer.normalizer = normalizers.Sequence([compiled, *blanks])
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer, trainers.UnigramTrainer(
        vocab_size=140, special_tokens=["<s>", "</s>", "<unk>"], unk_token="<unk>"
    )


def compiled_rules() -> bytes:
    import sentencepiece
    from sentencepiece import sentencepiece_model_pb2

    rules = {
        "\u00a0": " ",
        "\u3000": " ",
        "\t": " ",
        "\u200b": " ",
        "\x07": "",
        "ﬁ": "fi",
        "e\u0301": "é",
        "²": "2",
        "ª": "a",
    }
    with tempfile.NamedTemporaryFile("w") as table:
        for rule in rules.items():
            print(*(" ".join(f"{ord(c):X}" for c in side) for side in rule), sep="\t", file=table, flush=True)
        written = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TRAINING),
            model_writer=written,
            model_type="char",
            normalization_rule_tsv=table.name,
            minloglevel=2,
        )
    return sentencepiece_model_pb2.ModelProto.FromString(written.getvalue()).normalizer_spec.precompiled_charsmap


def load(path: Path) -> Tokenizer:
    """Left alone, Unigram spells "<s>" as the special token, which SentencePiece itself never does."""
    file = json.loads(path.read_text(encoding="utf-8"))
    if "unk_id" in file["model"]:
        for token in file["added_tokens"]:
            file["model"]["vocab"][token["id"]][0] = f" {token['id']}"
        file["added_tokens"] = []
    tokenizer = Tokenizer.from_str(json.dumps(file))
    tokenizer.encode_special_tokens = True
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def write_tiny() -> None:
    """Training is not repeatable, so a tokenizer that exists is kept."""
    texts: list[str] = TRAINING + UNSEEN
    ids: dict[str, list[list[int]]] = {}
    for name, (tokenizer, trainer) in {
        "bytes": byte_level(prefix_space=False),
        "bytes-prefix": byte_level(prefix_space=True),
        "uncased": word_piece(lowercase=True),
        "cased": word_piece(lowercase=False),
        "characters": characters(),
        "unigram": unigram(older=True),
        "unigram-newer": unigram(older=False),
        "added": byte_level(prefix_space=False),
    }.items():
        trainer.show_progress = False
        tokenizer.train_from_iterator(TRAINING, trainer)
        if name == "added":  # as ModernBERT's
            tokenizer.normalizer = normalizers.NFC()
            tokenizer.add_tokens(["  ", "   ", "cafe\u0301", AddedToken("the bri", normalized=False)])
        file = json.loads(tokenizer.to_str())
        if name in ("bytes", "uncased"):  # as older files are: no type, and a merge is one string
            del file["model"]["type"]
            if "merges" in file["model"]:
                file["model"]["merges"] = [" ".join(pair) for pair in file["model"]["merges"]]
        path: Path = HERE / f"{name}.json"
        if not path.exists():
            path.write_text(json.dumps(file, ensure_ascii=False) + "\n", encoding="utf-8")
        saved = load(path)
        ids[name] = [saved.encode(text, add_special_tokens=False).ids for text in texts]
    (HERE / "expected.json").write_text(json.dumps({"texts": texts, "ids": ids}) + "\n", encoding="utf-8")


def print_ids(texts_path: str, names: list[str]) -> None:
    texts: list[str] = json.loads(Path(texts_path).read_text(encoding="utf-8"))
    ids: dict[str, list[list[int]]] = {}
    for name in names:
        tokenizer = load(Path(hf_hub_download(name, "tokenizer.json")))
        ids[name] = [tokenizer.encode(text, add_special_tokens=False).ids for text in texts]
    print(json.dumps(ids))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["tiny"]:
            write_tiny()
        case ["ids", texts_path, *names]:
            print_ids(texts_path, names)
        case _:
            sys.exit(__doc__)
