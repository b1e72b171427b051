package corpus

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/parquet-go/parquet-go"
)

// invented is a table of threads, whose first row is its header, and the outline of each thread.
type invented struct {
	rows [][]string
	want []string
}

// invent makes the threads of an export, with ids in one of several styles, among columns that could mislead.
func invent(seed uint64) invented {
	random := rand.New(rand.NewPCG(seed, 26))
	pick := func(list string) string { words := strings.Fields(list); return words[random.IntN(len(words))] }
	style, withThreads := random.IntN(4), random.IntN(3) > 0
	withSources, none := !withThreads || random.IntN(2) == 0, []string{"", "", "0"}[random.IntN(3)]
	idOf := func(n int) string {
		return []string{
			strconv.Itoa(n), strconv.Itoa(1830000000000000000 + n*104729), "c" + strconv.FormatInt(int64(n)*7919+60466176, 36),
			fmt.Sprintf("%08x-aaaa-bbbb", n*2654435761%(1<<32)),
		}[style]
	}
	table := invented{rows: [][]string{{"id", "parent_id", "body", "author", "created_at", "likes", "lang", "mood",
		"video_id"}}}
	for threadNumber := range 2 + random.IntN(4) {
		first, texts, depths := len(table.rows), map[int]string{}, map[int]int{}
		children := map[int][]int{}
		for n := first; n < first+8+random.IntN(12); n++ {
			parent, parentID := -1, none
			if withSources && n > first || n > first+1 && (n == first+2 || random.IntN(3) > 0) {
				parent = first + random.IntN(n-first)
				parentID, depths[n] = idOf(parent), depths[parent]+1
			}
			author := pick("ada bram cleo dov eda finn gil hal ivo jun kit lev") + "_" + pick("q t m")
			text := fmt.Sprint(pick("Surely Never Perhaps"), " the ", pick("dam ferry mill"), ", or \"so\" they say ",
				pick("here there"), " ", n)
			texts[n], children[parent] = author+":"+text, append(children[parent], n)
			table.rows = append(table.rows, []string{
				idOf(n), parentID, text, author, posted.Add(time.Duration(n) * time.Minute).Format(time.RFC3339),
				strconv.Itoa(random.IntN(6)), pick("en en en de"), pick("calm angry"), fmt.Sprint("vid", 70000+threadNumber*37),
			})
		}
		var write func(n, depth int) string
		write = func(n, depth int) string {
			line := strings.Repeat("-", depth) + texts[n]
			for _, child := range children[n] {
				line += " " + write(child, depth+1)
			}
			return line
		}
		if texts[-1] = "?"; withSources {
			table.want = append(table.want, write(first, 0))
		} else {
			table.want = append(table.want, write(-1, 0))
		}
	}
	order := random.Perm(len(table.rows[0]) - 1)
	if withThreads {
		order = random.Perm(len(table.rows[0]))
	}
	if withSources {
		table.rows[0][8] = "conversation_id"
	}
	for i, row := range table.rows {
		table.rows[i] = nil
		for _, place := range order {
			table.rows[i] = append(table.rows[i], row[place])
		}
	}
	return table
}

// files writes the rows in each kind of file. A DataFrame goes as JSON Lines.
func (table invented) files() map[string]string {
	header, rows := table.rows[0], table.rows[1:]
	var text, lines, packed bytes.Buffer
	must(0, csv.NewWriter(&text).WriteAll(table.rows))
	group := parquet.Group{}
	for _, name := range header {
		group[name] = parquet.String()
	}
	sheet := make([][]any, len(table.rows))
	var records []map[string]any
	for i, row := range table.rows {
		record := map[string]any{}
		for j, cell := range row {
			sheet[i], record[header[j]] = append(sheet[i], cell), cell
		}
		records = append(records, record)
	}
	for _, row := range rows {
		var members []string
		for j, cell := range row {
			value := string(must(json.Marshal(cell)))
			if _, err := strconv.Atoi(cell); err == nil {
				value = cell
			} else if cell == "" {
				value = "null"
			}
			members = append(members, strconv.Quote(header[j])+":"+value)
		}
		fmt.Fprintf(&lines, "{%s}\n", strings.Join(members, ","))
	}
	must(0, parquet.Write(&packed, records[1:], parquet.NewSchema("row", group)))
	return map[string]string{
		"in.csv": text.String(), "in.jsonl": lines.String(), "in.parquet": packed.String(),
		"in.xlsx": workbook(map[string][][]any{"Sheet1": sheet}),
		"in.json": `{"status":"ok","data":` + string(must(json.Marshal(records[1:], json.Deterministic(true)))) + "}",
	}
}

func TestTheSameRowsGiveTheSameThreadsInEveryFile(t *testing.T) {
	for seed := range uint64(12) {
		table := invent(seed)
		files := table.files()
		want := must(upload(Options{}, "in.csv", files["in.csv"]))
		equal(t, fmt.Sprint("seed ", seed), outline(want, nil), strings.Join(table.want, " | "))
		for name, content := range files {
			equal(t, fmt.Sprint(name, " of seed ", seed), must(upload(Options{}, name, content)).Threads, want.Threads)
		}
	}
}

func TestNamesOfColumnsDoNotMatter(t *testing.T) {
	for seed := range uint64(100) {
		table, random := invent(seed), rand.New(rand.NewPCG(seed, 1))
		for i := range table.rows[0] {
			table.rows[0][i] = "x" + strconv.FormatUint(random.Uint64N(1<<20), 36) + "z"
		}
		var text strings.Builder
		must(0, csv.NewWriter(&text).WriteAll(table.rows))
		c, err := upload(Options{}, "in.csv", text.String())
		if got := outline(c, err); got != strings.Join(table.want, " | ") {
			t.Errorf("seed %d: %.200s\n%q\n%v", seed, got, table.rows[:3], c.Notes)
			continue
		}
		// The flag that the note gives reads the table in the same way.
		flag := strings.Fields(c.Notes[0])[slices.Index(strings.Fields(c.Notes[0]), "--columns")+1]
		equal(t, flag, must(upload(Options{Columns: must(ParseColumns(flag))}, "in.csv", text.String())).Threads, c.Threads)
	}
}
