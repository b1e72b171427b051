package config

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// Setting is one entry of a recipe, for people to read. The tags of its field name and explain it, and
// give the values that it accepts.
type Setting struct {
	Key, Value, Help string
	Group            string   // the part of Recipe that has it, such as Network
	Choices          []string // empty where the value is free
	quoted           bool
}

// settingFields lists the fields of Recipe that have a help tag.
var settingFields = sync.OnceValue(func() []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[Recipe]()), func(field reflect.StructField) bool {
		return field.Tag.Get("help") == ""
	})
})

func choicesOf(tag reflect.StructTag) []string {
	if tag.Get("json") == "model" {
		return slices.Sorted(maps.Keys(modelChecks))
	}
	return strings.Fields(tag.Get("oneof"))
}

// List returns every setting with its value.
func (r Recipe) List() []Setting {
	var settings []Setting
	for _, field := range settingFields() {
		settings = append(settings, Setting{
			Key: field.Tag.Get("json"), Value: fmt.Sprint(reflect.ValueOf(r).FieldByIndex(field.Index)),
			Help: field.Tag.Get("help"), Choices: choicesOf(field.Tag), quoted: field.Type.Kind() == reflect.String,
			Group: reflect.TypeFor[Recipe]().Field(field.Index[0]).Name,
		})
	}
	return settings
}

// TOML returns the recipe as a file for --recipe, with each setting explained.
func (r Recipe) TOML() string {
	var text strings.Builder
	fmt.Fprintf(&text, "[%s]\n", r.TaskName)
	for _, s := range r.List() {
		if s.quoted {
			s.Value = strconv.Quote(s.Value)
		}
		if len(s.Choices) > 0 {
			s.Help += " (" + strings.Join(s.Choices, ", ") + ")"
		}
		fmt.Fprintf(&text, "%-38s # %s\n", s.Key+" = "+s.Value, s.Help)
	}
	return text.String()
}

// Set changes one setting, given as text.
func (r *Recipe) Set(key, text string) error {
	fields, lower := settingFields(), strings.ToLower(key)
	at := slices.IndexFunc(fields, func(field reflect.StructField) bool { return field.Tag.Get("json") == lower })
	if at < 0 {
		distance := func(field reflect.StructField) int { return levenshtein.ComputeDistance(lower, field.Tag.Get("json")) }
		nearest := slices.MinFunc(fields, func(a, b reflect.StructField) int { return distance(a) - distance(b) })
		return fmt.Errorf("unknown setting %q; the nearest is %s, and `pipeline recipes default` lists all",
			key, nearest.Tag.Get("json"))
	}
	if err := assign(reflect.ValueOf(r).Elem().FieldByIndex(fields[at].Index), fields[at].Tag, text); err != nil {
		return fmt.Errorf("%s=%s: %w", key, text, err)
	}
	return nil
}

func assign(field reflect.Value, tag reflect.StructTag, text string) error {
	switch field.Kind() {
	case reflect.String:
		if choices := choicesOf(tag); len(choices) > 0 {
			if text = strings.ToLower(text); !slices.Contains(choices, text) {
				return fmt.Errorf("want one of %s", strings.Join(choices, ", "))
			}
		}
		field.SetString(text)
	case reflect.Bool:
		flag, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("want true or false")
		}
		field.SetBool(flag)
	default:
		number, err := parseNumber(text, tag, field.CanInt())
		if err != nil {
			return err
		}
		field.Set(reflect.ValueOf(number).Convert(field.Type()))
	}
	return nil
}

func parseNumber(text string, tag reflect.StructTag, whole bool) (float64, error) {
	kind, highest := "a number", math.MaxFloat32
	if whole {
		kind, highest = "a whole number", math.MaxUint32
	}
	lowest, _ := strconv.ParseFloat(tag.Get("min"), 64)
	bounds := "from " + tag.Get("min")
	if limit, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil {
		highest, bounds = limit, bounds+" to "+tag.Get("max")
	}
	number, err := strconv.ParseFloat(text, 64)
	if inRange := number >= lowest && number <= highest; err != nil || !inRange || whole && number != math.Trunc(number) {
		return 0, fmt.Errorf("want %s %s", kind, bounds)
	}
	return number, nil
}

// Differences names the settings in which two recipes differ.
func (r Recipe) Differences(other Recipe) []string {
	var differences []string
	if r.TaskName != other.TaskName {
		differences = append(differences, fmt.Sprintf("task %s, not %s", r.TaskName, other.TaskName))
	}
	theirs := other.List()
	for i, ours := range r.List() {
		if ours.Value != theirs[i].Value {
			differences = append(differences, fmt.Sprintf("%s=%s, not %s", ours.Key, ours.Value, theirs[i].Value))
		}
	}
	return differences
}

// OwnNetworkSettings names the settings of Network whose values come from no built-in recipe of this name or model.
func (r Recipe) OwnNetworkSettings() []string {
	known := [][]Setting{Base(r.TaskName).List()}
	for _, name := range Names() {
		if other, err := Load(name, r.TaskName); err == nil && (name == r.Name || other.Model == r.Model) {
			known = append(known, other.List())
		}
	}
	var keys []string
	for i, ours := range r.List() {
		same := func(theirs []Setting) bool { return theirs[i].Value == ours.Value }
		if ours.Group == "Network" && !slices.ContainsFunc(known, same) {
			keys = append(keys, ours.Key)
		}
	}
	return keys
}
