"""PyTorch's numbers for the parity tests.

    python reference.py > expected.json      the tiny networks
    python reference.py NAME ID...           a real backbone's last hidden states

Weights come from the formula in internal/tiny. Each network is written the plain
way: dense masks, one sequence at a time.
"""

import json
import sys
import zlib
from collections.abc import Callable

import torch
import torch.nn.functional as F
import transformers
from torch import Tensor

WIDTH, HEADS, CLASSES, WORDS, WORD_WIDTH = 16, 4, 3, 12, 8
# Two threads: each post's parent, and its words.
PARENTS = [[-1, 0, 1, 1, 0, 0, 5, 0], [-1]]
TEXTS = [[[1, 2, 3], [4], [5, 6, 7, 8], [], [9, 1], [2, 2, 10], [11], [3, 5]], [[6, 1]]]
MINUTES = [[0, 3, 55, 1500, 41, 70, 700, 1490], [0]]
START, DELIMITER, END = WORDS, WORDS + 1, WORDS + 2
# A source, its reply and that reply's own; then a reply to the source.
SEGMENTS = [([0, 17, 250, 33, 1], []), ([0, 99, 1], [0]), ([0, 7, 8, 399, 1], [0, 1]), ([0, 64, 65, 1], [0])]
# Hearsay holds these weights in another shape, so their gradients are not compared.
STACKED_OR_TURNED = [".self.", ".dense.", ".c_", "q_lin", "k_lin", "v_lin"]
# Settings of config.json, beside those of internal/tiny. The parity test reads them from a result's name.
VARIANTS = [
    ("gpt2", {"scale_attn_weights": False, "scale_attn_by_inverse_layer_idx": True, "activation_function": "gelu"}),
    ("roberta", {"hidden_act": "gelu_fast", "pad_token_id": 3}),
    (
        "modernbert",
        {"norm_bias": True, "attention_bias": True, "mlp_bias": True, "local_rope_theta": 50, "norm_eps": 0.01},
    ),
    (
        "modernbert",
        {
            "layer_types": ["sliding_attention", "full_attention"],
            "rope_parameters": {
                "full_attention": {"rope_type": "default", "rope_theta": 7},
                "sliding_attention": {"rope_type": "default", "rope_theta": 90},
            },
        },
    ),
]

Result = dict[str, list[float] | dict[str, float]]


def values(name: str, *shape: int) -> Tensor:
    i = torch.arange(torch.Size(shape).numel())
    x = (i * 37 + i // 2003 + zlib.crc32(name.encode()) % 2003) % 2003
    filled = (0.4 * ((x**3 % 2003).double() / 2003 - 0.5)).float().reshape(shape)
    is_gain = name.endswith("weight") and ("norm" in name.lower() or "ln_" in name)
    return filled + 1 if is_gain else filled


def result(output: Tensor, weights: dict[str, Tensor]) -> Result:
    """The output, and each weight's gradient reduced to one number."""
    (output.flatten() * values("upstream", output.numel())).sum().backward()
    probe = {
        name: (w.grad * values("probe", *w.shape)).sum().item() for name, w in weights.items() if w.grad is not None
    }
    return {"output": output.flatten().tolist(), "gradients": probe}


def fill(model: torch.nn.Module) -> dict[str, Tensor]:
    model.get_input_embeddings().padding_idx = None  # or that token would get no gradient
    weights = dict(model.eval().named_parameters())
    for name, weight in weights.items():
        weight.data = values(name, *weight.shape)
    return {name: w for name, w in weights.items() if not any(part in name for part in STACKED_OR_TURNED)}


def encoder_config(kind: str, **settings: object) -> transformers.PretrainedConfig:
    sizes = dict(
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
        type_vocab_size=2,
        layer_norm_eps=1e-5,
    )
    if kind == "distilbert":
        sizes = dict(dim=32, n_layers=2, n_heads=2, hidden_dim=128)
    if kind == "modernbert":
        sizes |= dict(intermediate_size=48, local_attention=8, pad_token_id=0)
    return transformers.AutoConfig.for_model(
        kind, vocab_size=400, max_position_embeddings=258, num_labels=3, **sizes | settings
    )


def entailment() -> Result:
    """The logits of two sequences; the outputs are contradiction, neutral and entailment."""
    model = transformers.AutoModelForSequenceClassification.from_config(encoder_config("roberta")).eval()
    for name, weight in model.named_parameters():
        weight.data = values(name.removeprefix("roberta."), *weight.shape)
    logits = [
        model(input_ids=torch.tensor([tokens]), position_ids=torch.arange(len(tokens))[None] + 2).logits[0, [2, 0, 1]]
        for tokens, _ in SEGMENTS[:2]
    ]
    return {"output": torch.cat(logits).tolist()}


def encoder(kind: str, **settings: object) -> Result:
    model = transformers.AutoModel.from_config(encoder_config(kind, **settings))
    weights = fill(model)
    owner = [i for i, (tokens, _) in enumerate(SEGMENTS) for _ in tokens]
    sees = torch.tensor([[k == q or k in SEGMENTS[q][1] for k in owner] for q in owner])
    positions = torch.tensor(
        [sum(len(SEGMENTS[s][0]) for s in seen) + i for tokens, seen in SEGMENTS for i in range(len(tokens))]
    )

    def additive(open_cells: Tensor) -> Tensor:
        return torch.zeros(sees.shape).masked_fill(~open_cells, -1e30)[None, None]

    mask: Tensor | dict[str, Tensor] = additive(sees)
    if kind == "modernbert":
        near = (positions[:, None] - positions[None]).abs() <= model.config.sliding_window
        mask = {"full_attention": additive(sees), "sliding_attention": additive(sees & near)}
    hidden = model(
        input_ids=torch.tensor([[t for tokens, _ in SEGMENTS for t in tokens]]),
        position_ids=positions[None] + (model.config.pad_token_id + 1 if "roberta" in kind else 0),
        attention_mask=mask,
    ).last_hidden_state
    return result(hidden, weights)


def gpt(kind: str, **settings: object) -> Result:
    """The hidden states of one chain, followed by its language-model loss."""
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=400,
        n_positions=258,
        n_embd=32,
        n_layer=2,
        n_head=2,
        bos_token_id=0,
        eos_token_id=1,
        **settings,
    )
    model = transformers.AutoModel.from_config(config)
    weights = fill(model)
    tokens = torch.tensor([t for tokens, _ in SEGMENTS[:3] for t in tokens])
    hidden = model(input_ids=tokens[None]).last_hidden_state[0]
    loss = F.cross_entropy(hidden[:-1] @ model.get_input_embeddings().weight.T, tokens[1:])
    return result(torch.cat([hidden.flatten(), loss[None]]), weights)


class Net:
    """Makes each weight when it is first used."""

    def __init__(self) -> None:
        self.weights: dict[str, Tensor] = {}

    def weight(self, name: str, *shape: int) -> Tensor:
        return self.weights.setdefault(name, (3 * values(name, *shape)).requires_grad_())

    def dense(self, name: str, x: Tensor, outputs: int) -> Tensor:
        return F.linear(x, self.weight(name + ".weight", outputs, x.shape[-1]), self.weight(name + ".bias", outputs))

    def embed(self, tokens: list[int]) -> Tensor:
        return torch.cat([self.weight("words", WORDS, WORD_WIDTH), self.weight("added_tokens", 3, WORD_WIDTH)])[tokens]

    def lstm(self, name: str, x: Tensor, width: int) -> tuple[Tensor, Tensor]:
        weights: dict[str, Tensor] = {}
        for direction, suffix in [("forwards", "_l0"), ("backwards", "_l0_reverse")]:
            weights["weight_ih" + suffix] = self.weight(f"{name}.{direction}.input", 4 * width, x.shape[1])
            weights["weight_hh" + suffix] = self.weight(f"{name}.{direction}.recurrent", 4 * width, width)
            weights["bias_ih" + suffix] = self.weight(f"{name}.{direction}.bias", 4 * width)
            weights["bias_hh" + suffix] = torch.zeros(4 * width)
        states, (last, _) = torch.func.functional_call(torch.nn.LSTM(x.shape[1], width, bidirectional=True), weights, x)
        return states, last.flatten()

    def posts(self, texts: list[list[int]]) -> Tensor:
        return torch.stack([self.lstm("lstm", self.embed([START, *text, END]), WIDTH // 2)[1] for text in texts])


def adjacency(parents: list[int], graph: str) -> Tensor:
    parent, post = torch.tensor(parents), torch.arange(len(parents))
    hears = parent[:, None] == post[None]
    if graph.startswith("undirected"):
        hears = hears | hears.T
    if graph.endswith("siblings"):
        hears = hears | (parent[:, None] == parent[None])
    return hears | torch.eye(len(parents), dtype=torch.bool)


def convolve(hears: Tensor, x: Tensor) -> Tensor:
    scale = hears.sum(1, keepdim=True) ** -0.5
    return scale * (hears.float() @ (scale * x))


def clahi(net: Net, h: Tensor, parents: list[int], graph: str, claim: str, attention: bool, event: bool) -> Tensor:
    hears = adjacency(parents, graph)
    for layer in range(2):
        name, source = f"layer.{layer}", h[:1].expand_as(h)
        if claim == "gate":
            gate = net.dense(name + ".gate", torch.cat([h, source], 1), WIDTH).sigmoid()
            h = torch.cat([gate * h + (1 - gate) * source, h], 1)
        elif claim == "concat":
            h = torch.cat([source, h], 1)
        outputs = WIDTH * HEADS if attention and layer == 1 else WIDTH
        h = h @ net.weight(name + ".transform", outputs, h.shape[1]).T
        if not attention:
            h = convolve(hears, h).relu()
            continue
        v = h.reshape(len(h), HEADS, -1).transpose(0, 1)
        listen, tell = (
            v @ net.weight(f"{name}.{half}", HEADS, v.shape[2])[:, :, None] for half in ["listening", "telling"]
        )
        v = F.leaky_relu(listen + tell.transpose(1, 2), 0.2).masked_fill(~hears, -torch.inf).softmax(2) @ v
        h = (v.mean(0) if layer == 1 else v.transpose(0, 1).flatten(1)).relu()
    pooled = h.mean(0)
    if event:
        source = h[:1].expand_as(h)
        joint = net.dense("joint", torch.cat([source, h, source * h, (source - h).abs()], 1), WIDTH).tanh()
        pooled = torch.cat([(net.dense("importance", joint, 1).tanh().softmax(0) * h).sum(0), pooled])
    return net.dense("out", pooled, CLASSES)


def bigcn(net: Net, x: Tensor, parents: list[int]) -> Tensor:
    down, pooled = adjacency(parents, "directed"), []
    for name, hears in [("down", down), ("up", down.T)]:

        def layer(part: str, h: Tensor) -> Tensor:
            weight = net.weight(f"{name}.{part}.weight", WIDTH, h.shape[1])
            return convolve(hears, h @ weight.T) + net.weight(f"{name}.{part}.bias", WIDTH)

        first = layer("first", x)
        second = layer("second", torch.cat([first, x[:1].expand_as(x)], 1).relu())
        pooled.append(torch.cat([second.relu(), first[:1].expand_as(first)], 1).mean(0))
    return net.dense("out", torch.cat(pooled), CLASSES)


def over_threads(classify: Callable[[Net, Tensor, list[int]], Tensor]) -> Result:
    net = Net()
    return result(
        torch.stack([classify(net, net.posts(texts), parents) for texts, parents in zip(TEXTS, PARENTS, strict=True)]),
        net.weights,
    )


def bag(net: Net, texts: list[list[int]]) -> Tensor:
    words = net.dense("project", net.embed([token for text in texts for token in [START, *text, END]]), WIDTH)
    return words.sum(0) / len(words) ** 0.5


def gru_step(net: Net, name: str, x: Tensor, h: Tensor) -> Tensor:
    w_r, w_z, w_h = net.dense(name + ".input", x, 3 * WIDTH).chunk(3)
    u_r, u_z = net.weight(name + ".gates", 2 * WIDTH, WIDTH).chunk(2)
    r, z = (w_r + u_r @ h).sigmoid(), (w_z + u_z @ h).sigmoid()
    return (1 - z) * h + z * (w_h + net.weight(name + ".candidate", WIDTH, WIDTH) @ (h * r)).tanh()


def gru(net: Net, texts: list[list[int]], parents: list[int], minutes: list[int]) -> Tensor:
    interval_of = [min(49, 50 * minute // max(*minutes, 1)) for minute in minutes]
    first = second = torch.zeros(WIDTH)
    for interval in sorted(set(interval_of)):
        first = gru_step(net, "first", bag(net, [t for i, t in enumerate(texts) if interval_of[i] == interval]), first)
        second = gru_step(net, "second", first, second)
    return net.dense("out", second, CLASSES)


def rvnn_down(net: Net, texts: list[list[int]], parents: list[int], minutes: list[int]) -> Tensor:
    def state(post: int) -> Tensor:
        return torch.zeros(WIDTH) if post < 0 else gru_step(net, "unit", bag(net, [texts[post]]), state(parents[post]))

    leaves = [state(post) for post in range(len(texts)) if post not in parents]
    return net.dense("out", torch.stack(leaves).amax(0), CLASSES)


def rvnn_up(net: Net, texts: list[list[int]], parents: list[int], minutes: list[int]) -> Tensor:
    def state(post: int) -> Tensor:
        replies = [state(reply) for reply, parent in enumerate(parents) if parent == post]
        return gru_step(net, "unit", bag(net, [texts[post]]), sum(replies, torch.zeros(WIDTH)))

    return net.dense("out", state(0), CLASSES)


def plan(net: Net, texts: list[list[int]], parents: list[int], minutes: list[int]) -> Tensor:
    h = net.dense("project", torch.stack([net.embed([START, *text, END]).amax(0) for text in texts]), WIDTH)
    h = F.layer_norm(h, [WIDTH], net.weight("norm.weight", WIDTH), net.weight("norm.bias", WIDTH))
    angles = (torch.tensor(minutes) // 10).clamp(max=99)[:, None] / 10000 ** (torch.arange(0, WIDTH, 2) / WIDTH)
    h = h + torch.stack([angles.sin(), angles.cos()], 2).flatten(1)
    layer = torch.nn.TransformerEncoderLayer(WIDTH, 2, 2 * WIDTH, dropout=0)
    ours = {"self_attn.in_proj_": "qkv", "self_attn.out_proj.": "attended", "linear1.": "up", "linear2.": "down"}
    ours |= {"norm1.": "attention_norm", "norm2.": "forward_norm"}
    for number in range(2):
        weights = {
            theirs + kind: net.weight(f"layer.{number}.{name}.{kind}", *layer.get_parameter(theirs + kind).shape)
            for theirs, name in ours.items()
            for kind in ["weight", "bias"]
        }
        h = torch.func.functional_call(layer, weights, h)
    return net.dense("out", (h @ net.weight("importance", 1, WIDTH)[0]).softmax(0) @ h, CLASSES)


def over_bags(classify: Callable[[Net, list[list[int]], list[int], list[int]], Tensor]) -> Result:
    net = Net()
    return result(torch.stack([classify(net, *one) for one in zip(TEXTS, PARENTS, MINUTES, strict=True)]), net.weights)


def esim() -> Result:
    """Each post of the first thread, against the posts above it."""
    net, logits = Net(), []
    for post, text in enumerate(TEXTS[0]):
        context, above = [], PARENTS[0][post]
        while above >= 0:
            context, above = TEXTS[0][above] + context, PARENTS[0][above]
        a, b = (
            net.lstm("encoding", net.embed(tokens), WIDTH)[0] for tokens in [[START, *context, DELIMITER], [*text, END]]
        )
        pooled = []
        for own, other in [(a, b), (b, a)]:
            aligned = (own @ other.T).softmax(1) @ other
            enhanced = net.dense("projection", torch.cat([own, aligned, own - aligned, own * aligned], 1), WIDTH).relu()
            composed = net.lstm("composition", enhanced, WIDTH)[0]
            pooled += [composed.mean(0), composed.amax(0)]
        logits.append(net.dense("out", net.dense("hidden", torch.cat(pooled), WIDTH).tanh(), CLASSES))
    return result(torch.stack(logits), net.weights)


def tiny_networks() -> dict[str, Result]:
    results = {
        "bert": encoder("bert"),
        "roberta": encoder("roberta"),
        "openai-gpt": gpt("openai-gpt"),
        "gpt2": gpt("gpt2"),
    }
    results |= {kind: encoder(kind) for kind in ["xlm-roberta", "distilbert", "modernbert"]}
    for kind, settings in VARIANTS:
        name = f"{kind} {json.dumps(settings)}"
        results[name] = (gpt if kind == "gpt2" else encoder)(kind, **settings)
    results |= {"entailment": entailment(), "esim": esim(), "bigcn": over_threads(bigcn)}
    results |= {net.__name__.replace("_", "-"): over_bags(net) for net in [gru, rvnn_down, rvnn_up, plan]}
    full = "undirected+siblings"
    variants = [(graph, "gate", True, True) for graph in [full, "undirected", "directed+siblings", "directed"]]
    variants += [
        (full, "concat", True, True),
        (full, "gate", True, False),
        (full, "none", True, True),
        (full, "none", False, False),
    ]
    for variant in variants:
        results["clahi " + " ".join(map(str, variant)).lower()] = over_threads(
            lambda net, x, parents: clahi(net, x, parents, *variant)
        )
    return results


def main() -> None:
    if len(sys.argv) > 1:
        model = transformers.AutoModel.from_pretrained(sys.argv[1]).eval()
        print(
            json.dumps(
                model(input_ids=torch.tensor([list(map(int, sys.argv[2:]))])).last_hidden_state.flatten().tolist()
            )
        )
        return
    rounded = json.loads(json.dumps(tiny_networks()), parse_float=lambda text: round(float(text), 6))
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(one)}" for name, one in rounded.items()) + "\n}")


if __name__ == "__main__":
    main()
