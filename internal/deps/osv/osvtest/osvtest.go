// Package osvtest makes mirrors of OSV's export for tests.
package osvtest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Object is a JSON object, such as a record.
type Object = map[string]any

// Record returns a record about one package. Its timeline is written as in "0 fixed:1.2 2.0 last_affected:2.4",
// where a bare version is introduced. An empty one gives no range.
func Record(id, ecosystem, name, timeline string, fields ...Object) Object {
	record := Object{"id": id, "modified": "2024-01-01T00:00:00Z", "affected": []Object{Affected(ecosystem, name, timeline)}}
	for _, more := range fields {
		maps.Copy(record, more)
	}
	return record
}

// Affected returns an element of a record's "affected", with a timeline as for Record.
func Affected(ecosystem, name, timeline string, fields ...Object) Object {
	affected := Object{"package": Object{"ecosystem": ecosystem, "name": name}}
	var events []Object
	for event := range strings.FieldsSeq(timeline) {
		kind, version, named := strings.Cut(event, ":")
		if !named {
			kind, version = "introduced", event
		}
		events = append(events, Object{kind: version})
	}
	if events != nil {
		affected["ranges"] = []Object{{"type": "ECOSYSTEM", "events": events}}
	}
	for _, more := range fields {
		maps.Copy(affected, more)
	}
	return affected
}

// Mirror is a folder that is laid out like the export.
type Mirror struct {
	t   testing.TB
	Dir string
}

// NewMirror returns an empty mirror.
func NewMirror(t testing.TB) Mirror { return Mirror{t, t.TempDir()} }

// URL returns the mirror's file:// address.
func (m Mirror) URL() string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(m.Dir), "/")}).String()
}

// Publish replaces an ecosystem's archive and list, and writes each record as a file too.
func (m Mirror) Publish(ecosystem string, records ...Object) {
	m.t.Helper()
	files := map[string][]byte{}
	var rows []string
	for _, record := range records {
		encoded, err := json.Marshal(record)
		if err != nil {
			m.t.Fatal(err)
		}
		name := fmt.Sprint(record["id"], ".json")
		files[name], rows = encoded, append(rows, fmt.Sprintf("%s,%s\n", record["modified"], record["id"]))
		m.Write(ecosystem, name, encoded)
	}
	slices.Sort(rows)
	slices.Reverse(rows)
	m.Write(ecosystem, "modified_id.csv", []byte(strings.Join(rows, "")))
	m.Write(ecosystem, "all.zip", Zip(m.t, files))
}

// Write puts one file into an ecosystem's folder.
func (m Mirror) Write(ecosystem, name string, content []byte) {
	m.t.Helper()
	dir := filepath.Join(m.Dir, ecosystem)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
		m.t.Fatal(err)
	}
}

// Zip returns an archive of files, uncompressed.
func Zip(t testing.TB, files map[string][]byte) []byte {
	t.Helper()
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = member.Write(files[name])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}
