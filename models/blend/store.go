package blend

import (
	"os"

	"hearsay/models/linear"
	"hearsay/thread"
)

const fileName = "blend"

// Save writes blend.json and blend.safetensors into dir.
func (m *Model) Save(dir string) error {
	p := m.parts
	return linear.Save(dir, fileName, p.settings, func(store *linear.Store) {
		store.PutBagSVM("source", p.source)
		store.PutBagSVM("replies", p.replies)
		store.PutTrees("trees", p.trees)
		store.PutTable("table", p.table)
		store.PutModel("sentence", p.sentence)
		store.PutKernelSVM("neighbours", p.neighbours)
		if p.Stances {
			store.PutTable("shares", p.shares)
		}
		store.PutPool("pool", m.pool)
		store.PutPool("alone_pool", m.alonePool)
	})
}

// Load reads the model that was saved in dir.
func Load(dir string) (*Model, error) {
	numbers := len(gather(Example{Thread: thread.Thread{Posts: make([]thread.Post, 1)}}).numbers)
	return linear.Load(os.DirFS(dir), dir, fileName, func(s settings, store *linear.Store) *Model {
		classes := len(s.Classes)
		pool := store.Pool("pool", len(s.startingPool().Weights), classes)
		alonePool := pool
		if s.TwoPools {
			alonePool = store.Pool("alone_pool", len(pool.Weights), classes)
		}
		var shares linear.Table
		if s.Stances {
			shares = store.Table("shares", len(usualShares), classes)
		}
		return &Model{&parts{
			settings:   s,
			source:     store.BagSVM("source", sourceBags, classes),
			replies:    store.BagSVM("replies", replyBags, classes),
			trees:      store.Trees("trees", numbers, classes),
			table:      store.Table("table", numbers, classes),
			shares:     shares,
			sentence:   store.Model("sentence", s.SentenceWidth, classes),
			neighbours: store.KernelSVM("neighbours", s.SentenceWidth, classes),
		}, pool, alonePool}
	})
}
