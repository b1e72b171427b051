package verdict

import (
	"io/fs"
	"os"
	"slices"

	"hearsay/models/linear"
	"hearsay/thread"
)

const fileName = "verdict"

type settings struct {
	Options
	Classes []string `json:"classes,omitempty"` // absent for thread.Veracities
}

// Save writes verdict.json and verdict.safetensors into dir.
func (m *Model) Save(dir string) error {
	stored := settings{Options: m.options}
	if !slices.Equal(m.classes, thread.Veracities) {
		stored.Classes = m.classes
	}
	return linear.Save(dir, fileName, stored, func(store *linear.Store) {
		store.PutBagSVM("source", m.parts.source)
		store.PutBagSVM("replies", m.parts.replies)
		store.PutTable("signals", m.parts.signals)
		store.PutPool("pool", m.pool)
	})
}

// Load reads the model that was saved in dir.
func Load(dir string) (*Model, error) { return linear.Load(os.DirFS(dir), dir, fileName, build) }

// LoadFS reads a model from the root of files, such as an embedded folder.
func LoadFS(files fs.FS) (*Model, error) { return linear.Load(files, "", fileName, build) }

func build(stored settings, store *linear.Store) *Model {
	if stored.Classes == nil {
		stored.Classes = thread.Veracities
	}
	options, classes := stored.Options, len(stored.Classes)
	return &Model{options, &parts{
		source:  store.BagSVM("source", sourceBags, classes),
		replies: store.BagSVM("replies", replyBags, classes),
		signals: store.Table("signals", len(options.signals()), classes),
	}, store.Pool("pool", partCount, classes), stored.Classes}
}
