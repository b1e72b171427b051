package teach

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"hearsay"
	"hearsay/internal/config"
	"hearsay/internal/language"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

const (
	modelsFolder = "models"
	choiceFile   = "in-use.json"
)

var modelName = regexp.MustCompile(`^taught-[0-9]+$`)

// ErrNoModel is the error for a name that is none of a desk's models.
var ErrNoModel = errors.New("the desk has no such model")

// Models are those that a desk has taught, of which one may be in use. It is safe for concurrent use.
type Models struct {
	dir   string
	runs  []string // that the server was started with
	inUse atomic.Pointer[taught]

	changing sync.Mutex
	opened   map[string]*taught // until Close, since a request may still be reading with one
}

type taught struct {
	*hearsay.Model
	name, encoder string
}

// choice holds for as long as the server is started with the same models.
type choice struct {
	Model     string   `json:"model"`
	InPlaceOf []string `json:"in_place_of"`
}

// Open returns the models in a desk's folder, and puts to use the one that was chosen in place of these runs.
func Open(ctx context.Context, desk string, runs []string) (*Models, error) {
	m := &Models{dir: filepath.Join(desk, modelsFolder), runs: runs, opened: map[string]*taught{}}
	var chosen choice
	if err := rundir.ReadJSON(rundir.At(m.dir), choiceFile, &chosen); errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err != nil || !slices.Equal(chosen.InPlaceOf, runs) {
		return m, err
	}
	one, err := m.open(ctx, chosen.Model)
	if err != nil {
		return m, fmt.Errorf("%w; delete %s to do without it", err, filepath.Join(m.dir, choiceFile))
	}
	m.inUse.Store(one)
	return m, nil
}

// open gives nil for the empty name.
func (m *Models) open(ctx context.Context, name string) (*taught, error) {
	if name == "" || m.opened[name] != nil {
		return m.opened[name], nil
	}
	run := filepath.Join(m.dir, name)
	if !modelName.MatchString(name) || !rundir.At(run).HasModel() {
		return nil, fmt.Errorf("%w: %.40q", ErrNoModel, name)
	}
	stored, err := model.Find(rundir.At(run))
	if err != nil {
		return nil, err
	}
	ofVerdicts := slices.DeleteFunc(slices.Clone(m.runs), func(name string) bool {
		other, err := model.Find(rundir.At(name))
		return err != nil || other.Task().Posts
	})
	loaded, err := hearsay.Load(ctx, hearsay.Options{Runs: append(ofVerdicts, run)})
	if err != nil {
		return nil, err
	}
	m.opened[name] = &taught{loaded, name, stored.Recipe.Encoder}
	return m.opened[name], nil
}

// Use has the named model read from now on, and the empty name the server's own.
func (m *Models) Use(ctx context.Context, name string) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	one, err := m.open(ctx, name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.dir, 0o777); err != nil {
		return err
	}
	if err := rundir.WriteJSON(filepath.Join(m.dir, choiceFile), choice{name, m.runs}); err != nil {
		return err
	}
	m.inUse.Store(one)
	return nil
}

// InUse returns the name of the taught model that reads, if one does.
func (m *Models) InUse() string {
	if one := m.inUse.Load(); one != nil {
		return one.name
	}
	return ""
}

// For returns the taught model that is to read a thread, or nil.
func (m *Models) For(t thread.Thread) *hearsay.Model {
	if m == nil {
		return nil
	}
	if one := m.inUse.Load(); one != nil && m.suits(one.encoder, t) {
		return one.Model
	}
	return nil
}

// suits reports whether the server would give a thread to this model. Unless it was told one, it goes by language.
func (m *Models) suits(encoder string, t thread.Thread) bool {
	return len(m.runs) > 0 || (language.Of(t) == language.English) == (encoder == model.Shipped)
}

// Teach completes a lesson that has its Threads, Classes and Current, and keeps the new model if it is better.
func (m *Models) Teach(ctx context.Context, l Lesson) (_ Outcome, err error) {
	m.changing.Lock()
	defer m.changing.Unlock()
	l.Encoder = model.EncoderFor(config.Base("A"), l.Threads)
	if len(m.runs) == 1 {
		if _, err := model.FindEncoder(m.runs[0]); err == nil {
			l.Encoder = m.runs[0]
		}
	}
	l.Threads = slices.DeleteFunc(l.Threads, func(t thread.Thread) bool { return !m.suits(l.Encoder, t) })
	current := m.runs
	if name := m.InUse(); name != "" {
		current = []string{filepath.Join(m.dir, name)}
	}
	if l.Known, err = model.TrainedOn(current, true); err != nil {
		return Outcome{}, err
	}
	number := 1
	for rundir.At(m.dir).Has(fmt.Sprint("taught-", number)) {
		number++
	}
	return l.Teach(ctx, filepath.Join(m.dir, fmt.Sprint("taught-", number)))
}

// Close frees the models. None may be reading.
func (m *Models) Close() {
	if m == nil {
		return
	}
	for _, one := range m.opened {
		one.Close()
	}
}
