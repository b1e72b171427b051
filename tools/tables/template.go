package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"
	"gonum.org/v1/gonum/stat"
)

var (
	placeholder = regexp.MustCompile(`\{([^\s{}]+) ([^\s{}]+)( interval)?\}`)
	// typed finds a figure, or what is left of a malformed placeholder.
	typed  = regexp.MustCompile(`\d\.\d{3,}|[{}]`)
	counts = []string{".count", ".rumours", ".settled", ".wrong", ".news", ".false_alarms"}
)

// fill returns the table of a template. A figure may be typed only where its cell, row or column says "quoted".
func fill(project fs.FS, template string) (string, error) {
	content, err := fs.ReadFile(project, template)
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	header := strings.Split(lines[0], "|")
	for n, line := range lines {
		cells := strings.Split(line, "|")
		if len(cells) != len(header) || len(cells) < 3 || cells[0] != "" {
			return "", fmt.Errorf("%s:%d: want a row of a table, as long as its header", template, n+1)
		}
		for c, cell := range cells {
			found := typed.FindString(placeholder.ReplaceAllString(cell, ""))
			if len(found) == 1 || found != "" && !strings.Contains(cells[1]+header[c]+cell, "quoted") {
				return "", fmt.Errorf("%s:%d: %q is neither {RUN FIGURE} nor marked as quoted", template, n+1, cell)
			}
		}
		lines[n] = placeholder.ReplaceAllStringFunc(line, func(text string) string {
			parts := placeholder.FindStringSubmatch(text)
			figure, fault := figureOf(project, path.Join("results", parts[1]), parts[2], parts[3] != "")
			err = errors.Join(err, fault)
			return figure
		})
		if err != nil {
			return "", fmt.Errorf("%s:%d: %w", template, n+1, err)
		}
	}
	return strings.Join(lines, "\n") + "\n", nil
}

// figureOf gives one run's figure, or the mean and standard deviation of a row's seeds.
func figureOf(project fs.FS, row, field string, interval bool) (string, error) {
	runs, err := fs.Glob(project, row+"/metrics.json")
	if len(runs) == 0 && err == nil {
		runs, err = fs.Glob(project, row+"/seed-*/metrics.json")
	}
	if err != nil || len(runs) == 0 {
		return "not run", err
	} else if field == "runs" {
		return strconv.Itoa(len(runs)), nil
	}
	fields := []string{field}
	if split, metric := path.Split(strings.ReplaceAll(field, ".", "/")); interval && len(runs) == 1 {
		bounds := strings.ReplaceAll(split, "/", ".") + "intervals." + metric
		fields = append(fields, bounds+".low", bounds+".high")
	}
	var values []float64
	for _, run := range runs {
		for _, field := range fields {
			value, err := lookUp(project, run, field)
			if err != nil {
				return "", err
			}
			values = append(values, value)
		}
	}
	switch {
	case len(runs) > 1:
		return fmt.Sprintf("%.3f ± %.3f", stat.Mean(values, nil), stat.StdDev(values, nil)), nil
	case slices.Contains(counts, path.Ext(field)):
		return fmt.Sprint(values[0]), nil
	case interval:
		return fmt.Sprintf("%.3f [%.3f, %.3f]", values[0], values[1], values[2]), nil
	default:
		return fmt.Sprintf("%.3f", values[0]), nil
	}
}

// lookUp follows a path such as folds.classes.0.f1 through a JSON file.
func lookUp(project fs.FS, file, field string) (float64, error) {
	content, err := fs.ReadFile(project, file)
	if err != nil {
		return 0, err
	}
	for step := range strings.SplitSeq(field, ".") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(content, &list) == nil && i >= 0 && i < len(list) {
			content = list[i]
		} else if json.Unmarshal(content, &object) == nil {
			content = object[step]
		} else {
			content = nil
		}
	}
	value, err := strconv.ParseFloat(string(content), 64)
	if err != nil {
		return 0, fmt.Errorf("%s has no figure %s", file, field)
	}
	return value, nil
}
