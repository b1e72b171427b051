package server

import (
	"fmt"
	"html/template"
	"net/http"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/desk"
	"hearsay/thread"
)

// maxEchoed is how much of a form is read when the queue is full, only to give the user's text back.
const maxEchoed = 1 << 20

func (s *service) showHome(w http.ResponseWriter, r *http.Request) {
	if s.desk != nil {
		s.showCases(w, r)
		return
	}
	s.writeForm(w, r, input{}, nil)
}

func (s *service) writeForm(w http.ResponseWriter, r *http.Request, sent input, failure error) {
	p := s.newPage(r, "Read a thread", failure)
	p.Sent = sent
	p.write(w, render(p, "home", struct{}{}))
}

// answerPage answers the form where no script does.
func (s *service) answerPage(w http.ResponseWriter, r *http.Request) {
	s.admit(w, r, s.queue, func(busy error) {
		var sent input
		answer, err := result{}, busy
		if busy == nil {
			answer, sent, err = s.answer(r)
		} else {
			sent, _ = s.receive(r, maxEchoed)
		}
		s.allowTransfer(w)
		switch {
		case err != nil:
			s.writeForm(w, r, sent, err)
		case len(answer.Cases) == 1:
			redirect(w, fmt.Sprintf("cases/%d", answer.Cases[0]))
		default:
			s.writeResult(w, r, answer)
		}
	})
}

// showResult shows an answer of the API as a page.
func (s *service) showResult(w http.ResponseWriter, r *http.Request) {
	s.withResult(w, r, func(answer result, sent input, err error) {
		if err != nil {
			s.writeForm(w, r, sent, err)
			return
		}
		s.writeResult(w, r, answer)
	})
}

// goHome answers a visit to the address of a result, which was not kept.
func goHome(w http.ResponseWriter, _ *http.Request) { redirect(w, "./") }

// redirect leaves an address relative, which http.Redirect does not.
func redirect(w http.ResponseWriter, address string) {
	w.Header().Set("Location", address)
	w.WriteHeader(http.StatusSeeOther)
}

// held is a result that a page holds, since the server does not.
type held struct {
	JSON    string
	Lone    *thread.Reading // nil where there are several
	Formats []format
	Changes []desk.Kept // of the cases that were on the desk already
}

func (s *service) writeResult(w http.ResponseWriter, r *http.Request, answer result) {
	p := s.newPage(r, "", nil)
	p.Remarks, p.readings = answer.remarks(), answer.Threads
	encoded, err := json.Marshal(answer)
	if err != nil {
		writeError(w, err)
		return
	}
	it := held{JSON: string(encoded), Formats: formats}
	for i, change := range answer.Changes {
		if change != "" && i < len(answer.Cases) {
			it.Changes = append(it.Changes, desk.Kept{Case: desk.Case{ID: answer.Cases[i]}, Change: change})
		}
	}
	if len(answer.Threads) == 1 {
		it.Lone = &answer.Threads[0]
		p.frame.Controls.Thread = func(*thread.Reading) template.HTML { return render(p, "held", it) }
	} else if len(answer.Cases) == len(answer.Threads) {
		cases := map[[2]string]int64{}
		for i, reading := range answer.Threads {
			cases[[2]string{reading.Platform, reading.ID}] = answer.Cases[i]
		}
		p.frame.Controls.Thread = func(r *thread.Reading) template.HTML {
			return render(p, "kept", cases[[2]string{r.Platform, r.ID}])
		}
	}
	p.write(w, render(p, "result", it))
}
