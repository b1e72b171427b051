package research

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"hearsay/internal/format"
	"hearsay/thread"
)

func isPHEMEClass(folder string) bool { return folder == "rumours" || folder == "non-rumours" }

// describePHEME reads event and class off <event>/<class>/<thread>.
func (f *folder) describePHEME() {
	f.Corpus = format.PHEME
	switch format.Ancestor(f.path, 1) {
	case "non-rumours":
		f.Label = thread.NonRumour
	case "rumours":
		f.Label = cmp.Or(f.Label, thread.Rumour)
	default:
		if format.Ancestor(f.path, 3) == "threads" { // the rumour-scheme release has threads/<language>/<event>/<thread>
			f.Event = format.Ancestor(f.path, 1)
		}
		return
	}
	f.Event = strings.TrimSuffix(format.Ancestor(f.path, 2), "-all-rnr-threads")
}

func isRetweetFile(p format.Piece) bool {
	return p.Base() == "retweets.json" && format.Digits.MatchString(format.Ancestor(p.Path, 1))
}

func isAnnotation(p format.Piece) bool {
	return p.Base() == "annotation.json" && p.Has("is_rumour", "misinformation", "true", "category")
}

func (f *folder) readAnnotation(p format.Piece) error {
	note, err := format.Decode[struct {
		Misinformation format.Scalar `json:"misinformation"`
		True           format.Scalar `json:"true"`
	}](p.Raw)
	switch isFalse, isTrue := note.Misinformation.Flag(), note.True != "" && *note.True.Flag(); {
	case isFalse == nil, *isFalse && isTrue: // not judged, or at odds with itself
	case *isFalse:
		f.Label = thread.False
	case isTrue:
		f.Label = thread.True
	default:
		f.Label = thread.Unverified
	}
	return err
}

// veracityTable gives PHEME's rumours their veracity, by thread id.
type veracityTable map[string]string

// Matches leaves alone a table of posts that has such a column.
func (veracityTable) Matches(p format.Piece) bool {
	return p.Table.Has("veracity") && p.Table.Has("threadid", "id") && !p.Table.Has("text", "parentid", "body")
}

func (v veracityTable) Read(in *format.Input, p format.Piece) error {
	return in.EachRow(p, func(r int) error {
		id, idErr := format.CellID("id", cmp.Or(p.Table.Cell(r, "threadid"), p.Table.Cell(r, "id")))
		label, labelErr := format.OneOf("veracity", p.Table.Cell(r, "veracity"), thread.Veracities)
		if err := cmp.Or(idErr, format.CheckTweetID(id), labelErr); err != nil {
			return err
		}
		if earlier := v[id]; earlier != "" && label != "" && earlier != label {
			return fmt.Errorf("thread %.60q is both %s and %s", id, earlier, label)
		}
		v[id] = cmp.Or(label, v[id])
		return nil
	})
}

func (v veracityTable) Label(t *thread.Thread) {
	if t.Corpus == format.PHEME && (t.Label == "" || t.Label == thread.Rumour) {
		t.Label = cmp.Or(v[t.ID], t.Label)
	}
}

func (veracityTable) Account(*format.Input) {}

// phemeScheme holds the annotations of PHEME's rumour-scheme release, by tweet id.
type phemeScheme map[string]*schemeNote

type schemeNote struct {
	stance, event string
	used          bool
}

// schemeLegend explains the annotations' fields, and is no JSON for all its name.
const schemeLegend = "annotation-scheme.json"

var (
	opensScheme = regexp.MustCompile(`^(#.*\s+)*\{[^\n]*"(support|responsetype-vs-source)"`)
	// As RumourEval has them: a reply is labelled by its answer to the source.
	schemeStances = map[string]string{
		"supporting": thread.Support, "denying": thread.Deny, "underspecified": thread.Comment,
		"agreed": thread.Support, "disagreed": thread.Deny, "appeal-for-more-information": thread.Query,
		"comment": thread.Comment,
	}
)

func (phemeScheme) Matches(p format.Piece) bool {
	return p.IsFile() &&
		(p.Base() == schemeLegend || bytes.Contains(p.Head, []byte(`"tweetid"`)) && opensScheme.Match(p.Head))
}

func (s phemeScheme) Read(in *format.Input, p format.Piece) error {
	if p.Base() == schemeLegend {
		return format.ErrUnknownFormat
	}
	return in.EachLine(p, func(line string) error {
		if strings.HasPrefix(line, "#") {
			return nil
		}
		note, err := format.Decode[struct {
			ID       format.Scalar `json:"tweetid"`
			Event    format.Scalar `json:"event"`
			Support  format.Scalar `json:"support"`
			Response format.Scalar `json:"responsetype-vs-source"`
		}]([]byte(line))
		if err != nil {
			return err
		}
		word := strings.ToLower(cmp.Or(note.Response, note.Support).Trimmed())
		if word != "" && schemeStances[word] == "" {
			return fmt.Errorf("the annotation %.40q is not in PHEME's scheme", word)
		}
		s[note.ID.Trimmed()] = &schemeNote{stance: schemeStances[word], event: note.Event.Trimmed()}
		return nil
	})
}

func (s phemeScheme) Label(t *thread.Thread) {
	for i := range t.Posts {
		if post, note := &t.Posts[i], s[t.Posts[i].ID]; note != nil && !post.StandIn {
			post.Stance, t.Event, note.used = cmp.Or(post.Stance, note.stance), cmp.Or(t.Event, note.event), true
		}
	}
}

func (s phemeScheme) Account(in *format.Input) {
	for _, note := range s {
		if !note.used {
			in.Skipped[format.SkippedStance]++
		}
	}
}
