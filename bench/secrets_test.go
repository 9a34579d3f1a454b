package main

import (
	"path/filepath"
	"testing"
)

func TestScoreSecrets(t *testing.T) {
	name := filepath.Join(t.TempDir(), "secrets.csv")
	if err := writeFile(name, []byte("# name,risk,informative\r\na,1,4\r\n\r\nb,3,0\r\n")); err != nil {
		t.Fatal(err)
	}
	labels, err := readSecretLabels(name)
	if err != nil {
		t.Fatal(err)
	}
	got := scoreSecrets(labels, []reportedLine{{"a", 1}, {"a", 2}, {"b", 1}, {"b", 1}, {"unlabelled", 1}})
	if want := (tally{found: 2, missed: 2, falseAlarms: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
