package overlap

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"hearsay/thread"
)

func post(id, event, text string) thread.Thread {
	return thread.Thread{ID: id, Event: event, Posts: []thread.Post{{ID: id, Text: text}}}
}

func ids(threads []thread.Thread) (list []string) {
	for _, t := range threads {
		list = append(list, t.ID)
	}
	return list
}

func TestRemoveFindsEachKindOfOverlap(t *testing.T) {
	scored := []thread.Thread{
		post("1", "dam-burst", "Police say the water in Orvale is rising by the hour"),
		post("2", "dam-burst", "Police close every road into #Orvale after midnight"),
		post("3", "dam-burst", "Orvale school roof holds forty pupils, police report"),
		post("4", "", "Is it true that carrots turn your hair green? https://example.com/a"),
		post("5", "", ""),
	}
	overlapping := []thread.Thread{
		post("1", "", "Quite another text"),
		post("copy", "", "is it TRUE that carrots turn your hair green URL"),
		post("name", "Dam Burst", "Nothing in common"),
		post("keyword", "topic7", "Crocodile spotted swimming past a bakery near ORVALE's old market square"),
		post("sibling", "topic7", "The reptile was plastic"),
	}
	unrelated := []thread.Thread{post("blank", "", "")}
	for i := range 8 {
		unrelated = append(
			unrelated, post(fmt.Sprint("other", i), fmt.Sprint("story", i), fmt.Sprintf("Police find item%d at place%d", i, i)),
		)
	}
	kept, removed := Remove(slices.Concat(overlapping, unrelated), scored)
	if !slices.Equal(ids(kept), ids(unrelated)) {
		t.Errorf("kept %v", ids(kept))
	}
	if want := map[string]int{SameID: 1, NearDuplicate: 1, SameEvent: 3}; !maps.Equal(removed, want) {
		t.Errorf("removed %v, want %v", removed, want)
	}
	if kept, removed := Remove(overlapping, nil); len(kept) != len(overlapping) || len(removed) != 0 {
		t.Errorf("with nothing scored: kept %v, removed %v", ids(kept), removed)
	}
}
