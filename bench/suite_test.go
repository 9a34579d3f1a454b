package main

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"stile/internal/code/model"
	"stile/internal/finding"
)

func suiteOf(t *testing.T, names ...string) suite {
	t.Helper()
	root := fstest.MapFS{}
	for _, name := range names {
		root[name] = &fstest.MapFile{}
	}
	s, err := readSuite(root)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCaseOf(t *testing.T) {
	for file, want := range map[string]string{
		"a/x_T.js":            "a/x_T.js",
		"a/x_F/x_F.go":        "a/x_F",
		"a/x_T/lib/x_T_b.py":  "a/x_T",
		"a/x_T/inner_F/a.go":  "a/x_T",
		"a/x_FTest.java":      "",
		"model/custom/T.java": "",
	} {
		if got := caseOf(file); got != want {
			t.Errorf("caseOf(%q) = %q, want %q", file, got, want)
		}
	}
}

func TestBatches(t *testing.T) {
	s := suiteOf(t, "a/x_T.go", "b/x_T.go", "y_F/go.mod", "y_F/y.go", "z_T/z.go", "helper.go", "config.json")
	if _, found := s.shared["helper.go"]; !found || len(s.shared) != 1 {
		t.Errorf("shared code is %v, want only helper.go", s.shared)
	}
	for _, test := range []struct {
		isolate, packaged bool
		want              [][]string
	}{
		{false, false, [][]string{{"a/x_T.go", "b/x_T.go", "z_T"}, {"y_F"}}},
		{false, true, [][]string{{"a/x_T.go", "b/x_T.go", "y_F", "z_T"}}},
		{true, true, [][]string{nil, {"a/x_T.go"}, {"b/x_T.go"}, {"y_F"}, {"z_T"}}},
	} {
		if got := s.batches(test.isolate, test.packaged); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

// scannerOf reports, as Stile does, one flow for each sink among those whose files are all present.
func scannerOf(flows ...finding.Finding) scanner {
	return func(_ context.Context, project files) (found []finding.Finding, _ error) {
		for _, f := range flows {
			absent := slices.ContainsFunc(f.Trace, func(step finding.Step) bool {
				_, present := project[step.Path]
				return !present
			})
			if !absent && !slices.ContainsFunc(found, func(other finding.Finding) bool { return other.Path == f.Path }) {
				found = append(found, f)
			}
		}
		return found, nil
	}
}

func TestBatchReportsWhatLoneScansWould(t *testing.T) {
	s := suiteOf(t, "Shared.java", "Field.java",
		"Own_T.java", "First_T.java", "Second_T.java", "Third_F.java", "Writer_T.java", "Reader_F.java", "Hidden_T.java", "Quiet_F.java")
	scan := scannerOf(
		flow(0, "Own_T.java"),
		flow(0, "Field.java"),
		flow(0, "First_T.java", "Shared.java"),
		flow(0, "Second_T.java", "Shared.java"),
		flow(0, "Third_F.java", "Shared.java"),
		flow(0, "Writer_T.java", "Field.java", "Reader_F.java"),
		flow(0, "Writer_T.java", "Field.java", "Hidden_T.java"),
		flow(0, "Hidden_T.java"),
	)
	want := []string{"First_T.java", "Hidden_T.java", "Own_T.java", "Second_T.java", "Third_F.java"}
	for _, isolate := range []bool{false, true} {
		got, err := s.reportedCases(t.Context(), s.batches(isolate, true), scan)
		if got = distinct(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("isolate %t: got %v, %v; want %v", isolate, got, err, want)
		}
	}
}

func TestXastSettings(t *testing.T) {
	project := files{
		"a.py": []byte("def a(taint_src):\n    helper('')\nif __name__ == '__main__':\n    a(taint_src)\n"),
		"b.js": []byte("function b(__taint_src) { helper('') }\nconst taint_src = 1;\nb(taint_src);\n"),
		"c.go": []byte("func helper(taint_src string) {}\n"),
	}
	for _, numbers := range []bool{true, false} {
		var settings struct {
			ThreatModel model.File `yaml:"threatModel"`
		}
		decoder := yaml.NewDecoder(bytes.NewReader(settingsFor(project, numbers)))
		decoder.KnownFields(true)
		if err := decoder.Decode(&settings); err != nil {
			t.Fatal(err)
		}
		if rule := settings.ThreatModel.Rules[0]; rule.ID != xastRule || rule.Numbers != numbers {
			t.Errorf("got %+v, want numbers %t", rule, numbers)
		}
		if got := settings.ThreatModel.Sources[0].Function; !slices.Equal(got, []string{"a", "b"}) {
			t.Errorf("the sources are in %q, want a and b", got)
		}
	}
}
