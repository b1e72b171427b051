package format

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
)

func (in *Input) releaseAll() error {
	if in.room = 0; in.sorter != nil {
		if err := in.spillAll(); err != nil {
			return err
		}
	}
	if err := in.gatherLoose(); err != nil {
		return err
	}
	drafts := slices.SortedFunc(maps.Values(in.Drafts), func(a, b *Pooled) int {
		first, second := a.rank(), b.rank()
		return slices.Compare(first[:], second[:])
	})
	in.straysLast(drafts)
	for i, d := range drafts {
		drafts[i] = nil
		if err := in.release(d); err != nil {
			return err
		}
	}
	return nil
}

func (in *Input) release(d *Pooled) error {
	delete(in.Drafts, d.key)
	if err := cmp.Or(in.reload(d), in.addSpare(d)); err != nil || len(d.Posts) == 0 {
		return err
	}
	if d.Above == nil {
		d.Above = in.ancestors[d.key.Scope]
	}
	d.Settle(in.Repairs)
	in.countLinks(d)
	d.takeLosses()
	t := d.Repaired(in.Repairs)
	t.Posts[0].Text = JoinTitle(d.Title, t.Posts[0].Text)
	if t.Source().StandIn && in.Options.Claim == "" {
		in.sourceless++
	}
	in.label(&t)
	t.ID = in.distinctID(t.ID, d.At)
	return in.emit(t)
}

func (in *Input) addSpare(d *Pooled) error {
	for wanted, i := d.SourceID, 0; len(in.Spare) > 0; i++ {
		if e, found := in.Spare[Scoped{d.key.Scope, wanted}]; found && !d.Has(wanted) {
			if err := in.AddTo(d, e); err != nil {
				return err
			}
		}
		if i >= len(d.Posts) {
			break
		}
		wanted = d.Posts[i].Parent
	}
	return nil
}

// distinctID numbers an id that another thread has, since whatever is written
// of the two, such as a table or an answer, would make one of them.
func (in *Input) distinctID(id string, at Place) string {
	for {
		hash := maphash.String(in.seed, id)
		first, taken := in.given[hash]
		if !taken {
			in.given[hash] = givenID{at, 1}
			return id
		}
		in.given[hash] = givenID{first.at, first.times + 1}
		numbered := fmt.Sprintf("%s#%d", id, first.times+1)
		if in.renamed++; in.renamed == 1 {
			in.renaming = fmt.Sprintf("%.60q is in %s, and again in %s, where it becomes %.70q", id, first.at, at, numbered)
		}
		id = numbered
	}
}

// unroundLoose mends the parents in a platform's records that have been through a DataFrame.
func (in *Input) unroundLoose() (err error) {
	var long LongIDs
	all := func(yield func(string) bool) {
		for key := range in.Drafts {
			if !yield(key.ID) {
				return
			}
		}
		for _, e := range in.Loose {
			if !yield(e.ID) {
				return
			}
		}
	}
	for _, e := range in.Loose {
		if strings.Contains(e.Parent, "+") {
			if e.Parent, err = long.Unrounded(e.Parent, all); err != nil && !in.SkipBad {
				return Placed(fmt.Errorf("%s: %w", e.At, err))
			}
		}
	}
	return nil
}

// gatherLoose puts each loose post into the thread of its ancestors.
func (in *Input) gatherLoose() error {
	if err := in.unroundLoose(); err != nil {
		return err
	}
	parents := map[string]map[string]string{} // by scope
	for _, e := range in.Loose {
		key := e.Key(e.ID)
		if parents[key.Scope] == nil {
			parents[key.Scope] = map[string]string{}
			maps.Copy(parents[key.Scope], in.ancestors[key.Scope])
		}
		parents[key.Scope][e.ID] = cmp.Or(parents[key.Scope][e.ID], e.Parent)
	}
	homes := map[Scoped]*Pooled{}
	for key, d := range in.Drafts {
		for i := 0; i < len(d.Posts) && parents[key.Scope] != nil; i++ {
			if post := (Scoped{key.Scope, d.Posts[i].ID}); homes[post] == nil || d.order < homes[post].order {
				homes[post] = d
			}
		}
	}
	for key, e := range in.Spare {
		if above := parents[key.Scope]; above != nil && above[e.ID] == "" {
			above[e.ID] = e.Parent
		}
	}
	for i, e := range in.Loose {
		in.Loose[i] = nil
		root := e.Key(climb(parents[e.Key("").Scope], e.ID, func(id string) bool { return homes[e.Key(id)] != nil }))
		d := cmp.Or(homes[root], in.Drafts[root])
		if d == nil {
			d = in.Open(e.At, root)
			d.SourceID, d.guessed = root.ID, true
		}
		if err := in.Bad(e.At, "record", in.AddTo(d, *e)); err != nil {
			return err
		}
	}
	return nil
}
