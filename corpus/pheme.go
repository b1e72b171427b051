package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"hearsay/thread"
)

func isPHEMEClass(folder string) bool { return folder == "rumours" || folder == "non-rumours" }

// describePHEME reads event and class off <event>/<class>/<thread>.
func (f *folder) describePHEME() {
	f.Corpus = PHEME
	switch ancestor(f.path, 1) {
	case "non-rumours":
		f.Label = thread.NonRumour
	case "rumours":
		f.Label = cmp.Or(f.Label, thread.Rumour)
	default:
		if ancestor(f.path, 3) == "threads" { // the rumour-scheme release has threads/<language>/<event>/<thread>
			f.Event = ancestor(f.path, 1)
		}
		return
	}
	f.Event = strings.TrimSuffix(ancestor(f.path, 2), "-all-rnr-threads")
}

func isRetweetFile(p piece) bool {
	return p.base() == "retweets.json" && digits.MatchString(ancestor(p.path, 1))
}

func isAnnotation(p piece) bool {
	return p.base() == "annotation.json" && p.has("is_rumour", "misinformation", "true", "category")
}

func (f *folder) readAnnotation(p piece) error {
	note, err := decode[struct {
		Misinformation scalar `json:"misinformation"`
		True           scalar `json:"true"`
	}](p.raw)
	switch isFalse, isTrue := note.Misinformation.flag(), note.True != "" && *note.True.flag(); {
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

// matches leaves alone a table of posts that has such a column.
func (veracityTable) matches(p piece) bool {
	return p.table.has("veracity") && p.table.has("threadid", "id") && !p.table.has("text", "parentid", "body")
}

func (v veracityTable) read(in *input, p piece) error {
	return in.eachRow(p, func(r row) error {
		id, idErr := cellID("id", cmp.Or(p.table.cell(r, "threadid"), p.table.cell(r, "id")))
		label, labelErr := oneOf("veracity", p.table.cell(r, "veracity"), thread.Veracities)
		if err := cmp.Or(idErr, checkTweetID(id), labelErr); err != nil {
			return err
		}
		if earlier := v[id]; earlier != "" && label != "" && earlier != label {
			return fmt.Errorf("thread %.60q is both %s and %s", id, earlier, label)
		}
		v[id] = cmp.Or(label, v[id])
		return nil
	})
}

func (v veracityTable) label(t *thread.Thread) {
	if t.Corpus == PHEME && (t.Label == "" || t.Label == thread.Rumour) {
		t.Label = cmp.Or(v[t.ID], t.Label)
	}
}

func (veracityTable) account(*input) {}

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

func (phemeScheme) matches(p piece) bool {
	return p.isFile() &&
		(p.base() == schemeLegend || bytes.Contains(p.head, []byte(`"tweetid"`)) && opensScheme.Match(p.head))
}

func (s phemeScheme) read(in *input, p piece) error {
	if p.base() == schemeLegend {
		return errUnknownFormat
	}
	return in.eachLine(p, func(line string) error {
		if strings.HasPrefix(line, "#") {
			return nil
		}
		note, err := decode[struct {
			ID       scalar `json:"tweetid"`
			Event    scalar `json:"event"`
			Support  scalar `json:"support"`
			Response scalar `json:"responsetype-vs-source"`
		}]([]byte(line))
		if err != nil {
			return err
		}
		word := strings.ToLower(cmp.Or(note.Response, note.Support).trimmed())
		if word != "" && schemeStances[word] == "" {
			return fmt.Errorf("the annotation %.40q is not in PHEME's scheme", word)
		}
		s[note.ID.trimmed()] = &schemeNote{stance: schemeStances[word], event: note.Event.trimmed()}
		return nil
	})
}

func (s phemeScheme) label(t *thread.Thread) {
	for i := range t.Posts {
		if post, note := &t.Posts[i], s[t.Posts[i].ID]; note != nil && !post.StandIn {
			post.Stance, t.Event, note.used = cmp.Or(post.Stance, note.stance), cmp.Or(t.Event, note.event), true
		}
	}
}

func (s phemeScheme) account(in *input) {
	for _, note := range s {
		if !note.used {
			in.Skipped[skippedStance]++
		}
	}
}
