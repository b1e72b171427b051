package verdict

import (
	"io/fs"
	"os"

	"hearsay/models/linear"
	"hearsay/thread"
)

const fileName = "verdict"

// Save writes verdict.json and verdict.safetensors into dir.
func (m *Model) Save(dir string) error {
	return linear.Save(dir, fileName, m.options, func(store *linear.Store) {
		putWords := func(name string, w words) {
			store.PutBlocks(name, w.blocks)
			store.PutModel(name+".weights", w.model)
		}
		putWords("source", m.parts.source)
		putWords("replies", m.parts.replies)
		store.PutScaler("signals", m.parts.scaler)
		store.PutModel("signals.weights", m.parts.signals)
		store.PutPool("pool", m.pool)
	})
}

// Load reads the model that was saved in dir.
func Load(dir string) (*Model, error) { return linear.Load(os.DirFS(dir), dir, fileName, build) }

// LoadFS reads a model from the root of files, such as an embedded folder.
func LoadFS(files fs.FS) (*Model, error) { return linear.Load(files, "", fileName, build) }

func build(options Options, store *linear.Store) *Model {
	classes, signals := len(thread.Veracities), len(options.signals())
	readWords := func(name string, bags int) words {
		blocks := store.Blocks(name, bags)
		return words{blocks, store.Model(name+".weights", blocks.Columns(), classes)}
	}
	return &Model{options, &parts{
		source:  readWords("source", sourceBags),
		replies: readWords("replies", replyBags),
		scaler:  store.Scaler("signals", signals),
		signals: store.Model("signals.weights", signals, classes),
	}, store.Pool("pool", partCount, classes)}
}
