package server

import (
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/desk"
	"hearsay/thread"
)

func allRoutes() map[string]http.HandlerFunc {
	return (&service{desk: &desk.Desk{}, gate: &gate{}}).routes()
}

func TestOpenAPIIsWhole(t *testing.T) {
	s := start(t, &echo{}, DefaultLimits)
	var document struct {
		Paths map[string]map[string]struct {
			RequestBody struct {
				Content map[string]struct{ Example json.RawMessage }
			}
		}
		Components struct {
			Schemas               map[string]struct{ Properties map[string]json.RawMessage }
			Responses, Parameters map[string]json.RawMessage
		}
	}
	source := s.call(t, "GET /openapi.json", "").body
	if err := json.Unmarshal([]byte(source), &document); err != nil {
		t.Fatal(err)
	}
	example := document.Paths["/v1/predict"]["post"].RequestBody.Content[jsonType].Example
	s.post(t.Context(), jsonType, string(example)).expect(t, 200, `"id":"bridge"`)

	for route := range allRoutes() {
		method, path, _ := strings.Cut(strings.TrimSuffix(route, "{$}"), " ")
		isPage := method == http.MethodGet && !strings.HasPrefix(path, "/v1/")
		if _, found := document.Paths[path][strings.ToLower(method)]; !found && !isPage {
			t.Errorf("assets/openapi.json lacks %s", route)
		}
	}
	parts := document.Components
	for _, reference := range regexp.MustCompile(`"#/components/\w+/(\w+)"`).FindAllStringSubmatch(source, -1) {
		name := reference[1]
		if _, found := parts.Schemas[name]; !found && parts.Responses[name] == nil && parts.Parameters[name] == nil {
			t.Errorf("assets/openapi.json lacks %s", reference[0])
		}
	}

	var check func(name string, kind reflect.Type)
	check = func(name string, kind reflect.Type) {
		var fields []string
		for _, field := range reflect.VisibleFields(kind) {
			if field.Anonymous {
				continue
			}
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				fields = append(fields, key)
			}
			inner := field.Type
			if inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			if inner.Kind() == reflect.Struct && strings.HasPrefix(inner.PkgPath(), "hearsay/") {
				check(inner.Name(), inner)
			}
		}
		slices.Sort(fields)
		if described := slices.Sorted(maps.Keys(parts.Schemas[name].Properties)); !slices.Equal(described, fields) {
			t.Errorf("assets/openapi.json gives %s the fields %v, but it has %v", name, described, fields)
		}
	}
	for name, kind := range map[string]reflect.Type{
		"Result": reflect.TypeFor[result](), "Error": reflect.TypeFor[refusal](),
		"Reading": reflect.TypeFor[thread.Reading](),
		"Case":    reflect.TypeFor[desk.Case](), "List": reflect.TypeFor[desk.List](), "Seen": reflect.TypeFor[desk.Seen](),
		"Doubt": reflect.TypeFor[desk.Doubt](), "Story": reflect.TypeFor[desk.Story](),
		"JudgedStory": reflect.TypeFor[deskStory](),
	} {
		check(name, kind)
	}
}
