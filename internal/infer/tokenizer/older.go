package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// Files returns the path of one of a model's files, or an error that wraps fs.ErrNotExist.
type Files func(name string) (string, error)

// settingsFile is the part of tokenizer_config.json that decides the ids of a text.
type settingsFile struct {
	Class          string                `json:"tokenizer_class"`
	Lowercase      bool                  `json:"do_lower_case"`
	StripAccents   *bool                 `json:"strip_accents"`
	PadChinese     bool                  `json:"tokenize_chinese_chars"`
	Basic          bool                  `json:"do_basic_tokenize"`
	NeverSplit     []string              `json:"never_split"`
	AddPrefixSpace bool                  `json:"add_prefix_space"`
	Added          map[string]addedToken `json:"added_tokens_decoder"`
}

// LoadOlder reads a tokenizer that comes without a tokenizer.json: vocab.json with merges.txt, or vocab.txt.
// Its class is the one in tokenizer_config.json, or else usual: a class's name, or the model_type.
func LoadOlder(files Files, usual string) (*Tokenizer, error) {
	settings := settingsFile{Lowercase: true, PadChinese: true, Basic: true}
	if err := files.optional("tokenizer_config.json", &settings); err != nil {
		return nil, err
	}
	var f file
	var err error
	switch class := cmp.Or(settings.Class, usual); strings.ToLower(strings.Split(class, "Tokenizer")[0]) {
	case "roberta", "gpt2":
		f.PreTokenizer = preTokenizerFile{Type: "ByteLevel", AddPrefixSpace: &settings.AddPrefixSpace}
		f.Model, err = files.pairs()
	case "openaigpt", "openai-gpt":
		f.Normalizer, f.PreTokenizer.Type = settingsFile{Lowercase: true, PadChinese: true}.normalizer(), "BertPreTokenizer"
		f.Model, err = files.pairs()
		f.Model.Suffix, f.Model.Unknown = "</w>", "<unk>"
	case "bert", "distilbert":
		if !settings.Basic || len(settings.NeverSplit) > 0 {
			return nil, unsupported("never_split, or do_basic_tokenize turned off")
		}
		f.Normalizer, f.PreTokenizer.Type = settings.normalizer(), "BertPreTokenizer"
		f.Model, err = files.pieces()
	default:
		return nil, fmt.Errorf("the tokenizer %s is read only from a tokenizer.json, which the model lacks", class)
	}
	if err != nil {
		return nil, err
	}
	if f.AddedTokens, err = files.added(settings); err != nil {
		return nil, err
	}
	return f.build()
}

func (s settingsFile) normalizer() *normalizerFile {
	return &normalizerFile{Type: "BertNormalizer", bertNormalizer: bertNormalizer{
		CleanText: true, PadChinese: s.PadChinese, StripAccents: s.StripAccents, Lowercase: s.Lowercase,
	}}
}

func (files Files) pairs() (m modelFile, err error) {
	m.Type = "BPE"
	if err := files.decode("vocab.json", &m.Vocab.ids); err != nil {
		return m, err
	}
	lines, err := files.lines("merges.txt")
	if err != nil {
		return m, err
	}
	m.Merges, err = json.Marshal(slices.DeleteFunc(lines, func(line string) bool {
		return line == "" || strings.HasPrefix(line, "#version")
	}))
	return m, err
}

func (files Files) pieces() (modelFile, error) {
	lines, err := files.lines("vocab.txt")
	m := modelFile{Type: "WordPiece", Unknown: "[UNK]", Prefix: "##", LongestWord: 100}
	m.Vocab.ids = make(map[string]int, len(lines))
	for id, piece := range lines {
		m.Vocab.ids[piece] = id
	}
	return m, err
}

// added reads the added tokens from the settings, or from the two files that held them before.
func (files Files) added(settings settingsFile) (added []addedToken, err error) {
	for _, id := range slices.Sorted(maps.Keys(settings.Added)) {
		token := settings.Added[id]
		if token.ID, err = strconv.Atoi(id); err != nil {
			return nil, fmt.Errorf("tokenizer_config.json: added_tokens_decoder: %w", err)
		}
		added = append(added, token)
	}
	if settings.Added != nil {
		return added, nil
	}
	var ids map[string]int
	var specials json.RawMessage // names them in several shapes
	if err := files.optional("added_tokens.json", &ids); err != nil || len(ids) == 0 {
		return nil, err
	}
	err = files.optional("special_tokens_map.json", &specials)
	for _, content := range slices.Sorted(maps.Keys(ids)) {
		special := strings.Contains(string(specials), strconv.Quote(content))
		added = append(added, addedToken{ID: ids[content], Content: content, Special: special, Normalized: true})
	}
	return added, err
}

func (files Files) read(name string) (path string, content []byte, err error) {
	if path, err = files(name); err == nil {
		content, err = readFile(path)
	}
	return path, content, err
}

func (files Files) lines(name string) (lines []string, err error) {
	_, content, err := files.read(name)
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}

func (files Files) decode(name string, into any) error {
	path, content, err := files.read(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (files Files) optional(name string, into any) error {
	if err := files.decode(name, into); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
