package hearsay

import (
	"context"
	"fmt"
	"slices"

	"hearsay/internal/language"
	"hearsay/internal/model"
	"hearsay/thread"
)

// Multilingual is the name, in Options.Runs, of the model that ships for languages other than English.
const Multilingual = model.Multilingual

// route chooses the model for a thread, and starts its reading with what the language means for it.
func (m *Model) route(ctx context.Context, t thread.Thread) (*Model, thread.Reading, error) {
	spoken := language.Of(t)
	reading := thread.Reading{Language: spoken}
	if spoken == language.English {
		return m, reading, nil
	}
	if other, err := m.multilingual(ctx, &reading); err != nil {
		return nil, reading, err
	} else if other != nil {
		m = other
	}
	switch m.stancesFrom {
	case shippedModel, fastModel:
		warn(&reading, "This thread is in %s, and the model knows only English: do not rely on its stances.", spoken)
	case ownModel:
		warn(&reading, "This thread is in %s. Rely on the reading only if your model was trained for that.", spoken)
	case multilingualModel:
		if slices.Contains(language.Checked, spoken) {
			return m, reading, nil
		}
		warn(&reading, "This thread is in %s, which the model was not checked on: its stances may be wrong.", spoken)
	}
	if m.declinesForeign() {
		reading.Declined = fmt.Sprintf("the thread is in %s, which the model does not know", spoken)
	}
	return m, reading, nil
}

// multilingual returns nil where the user has chosen a model, or where it cannot be opened, of which it warns.
func (m *Model) multilingual(ctx context.Context, reading *thread.Reading) (*Model, error) {
	if m.other == nil {
		return nil, nil
	}
	other, err := m.other.await(ctx)
	if err != nil {
		return nil, err
	}
	if other.err != nil {
		warn(reading, "The multilingual model could not be opened: %v.", other.err)
	}
	return other.model, nil
}

// readForeignReplies has the multilingual model read again those replies of an English thread that are not English.
func (m *Model) readForeignReplies(ctx context.Context, in *model.Input, reading *thread.Reading) error {
	if m.stancesFrom != shippedModel && m.stancesFrom != fastModel {
		return nil
	}
	places := language.ForeignReplies(in.Thread)
	if places == nil {
		return nil
	}
	other, err := m.multilingual(ctx, reading)
	if err != nil {
		return err
	}
	if other == nil {
		warn(reading, "Replies that are not in English (%d) were not understood: do not rely on their stances.", len(places))
		return nil
	}
	replies := make([]thread.Post, len(places))
	for i, place := range places {
		replies[i] = in.Thread.Posts[place]
	}
	stances, bases, err := other.readInContext(ctx, in.Thread, replies)
	for i, place := range places {
		in.Stances[place], in.Bases[place] = stances[i], bases[i]
	}
	return err
}

// declinesForeign reports whether the verdict that ships would rest on something that does not know the language.
// The crowd's rule reads no words, so on a user's own stances it holds in any.
func (m *Model) declinesForeign() bool {
	return !m.ownVerdict && (m.stancesFrom != ownModel || !m.byRule())
}

func warn(r *thread.Reading, format string, values ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, values...))
}
