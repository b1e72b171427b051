package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
)

// startServer returns a process that ends with the test, and its address.
func startServer(t *testing.T, flags string) (*exec.Cmd, string) {
	t.Helper()
	server := process(t, words("serve --addr 127.0.0.1:0 %s", flags))
	said := bufio.NewReader(must(server.StderrPipe()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	return server, strings.TrimSpace(strings.TrimPrefix(must(said.ReadString('\n')), "listening on "))
}

func ask(t *testing.T, method, address, body string) string {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %d %s", method, address, response.StatusCode, answer)
	}
	return answer
}

// fillDesk sends three threads, gives their replies the stances, and kills the server. It returns
// the last answer, and the start of a command that trains on the desk.
func fillDesk(t *testing.T, model string, stances [2]string) (answer, command string) {
	t.Helper()
	desk := t.TempDir()
	flags := fmt.Sprintf("--desk %s --model %s", desk, model)
	server, address := startServer(t, flags)
	for i, claim := range []string{"the mill is on fire", "a whale swam up our river", "school closes early today"} {
		answer = ask(t, "POST", address+"/v1/predict", fmt.Sprintf(`{"id":"t%d","posts":[{"id":"s","text":%q},`+
			`{"id":"0","parent":"s","text":"yes"},{"id":"1","parent":"s","text":"hardly"},`+
			`{"id":"2","parent":"s","text":"oh"}]}`, i, claim))
		for post, stance := range stances {
			ask(t, "PUT", fmt.Sprintf("%s/v1/cases/%d/stance", address, i+1),
				fmt.Sprintf(`{"version":1,"post":"%d","stance":%q}`, post, stance))
		}
	}
	if err := server.Process.Kill(); err != nil || server.Wait() == nil {
		t.Fatalf("the server was not killed: %v", err)
	}
	_, address = startServer(t, flags)
	contains(t, ask(t, "GET", address+"/cases/3", ""), fmt.Sprintf(`<button value=%q aria-pressed="true"`, stances[1]))
	return answer, "run --data " + desk
}

// teach expects that only the two labels of one case are scored.
func teach(t *testing.T, command string) model.Metrics {
	t.Helper()
	out := t.TempDir()
	succeed(t, "%s --set epochs=1 --out %s", command, out)
	metrics := must(model.ReadMetrics(rundir.At(out)))
	if metrics.Dev.Count != 2 {
		t.Errorf("%s scored %d posts", command, metrics.Dev.Count)
	}
	return metrics
}

// A tiny model stands in for the one that ships, whose backbone would be a download.
func TestARunGoesOnWithADesksLabels(t *testing.T) {
	origin, _ := train(t, "roberta", "--task A --set floor=false")
	_, command := fillDesk(t, origin, [2]string{"support", "deny"})
	if teach(t, command+" --from "+origin).From == nil {
		t.Error("the run did not go on from the model")
	}
}

func TestADeskWithAModelOfOwnClasses(t *testing.T) {
	origin, backbone := t.TempDir(), " --set backbone="+tiny.Backbone(t, "roberta")
	succeed(t, "run --task A --data %s %s --set epochs=1 --out %s", ownCSV(t), ownStances+backbone, origin)
	answer, command := fillDesk(t, origin, [2]string{"agree", "disagree"})
	contains(t, answer, `"classes":["agree","disagree","neutral"]`, "No verdict")
	teach(t, command+" --task A"+backbone)
}
