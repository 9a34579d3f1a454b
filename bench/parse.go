package main

/*
#include <stdbool.h>
#include <stdint.h>

// The Go binding supplies these symbols. Calling them directly spares the
// baseline the binding's copies and its callbacks into Go.
void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_string(void *, const void *, const void *, uint32_t);
void ts_tree_delete(void *);
*/
import "C"

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
)

// parseCommand is the baseline of `speed`. It is a process of its own because a scan is one too.
func parseCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "parse",
		Short:  "Only read and parse the files in the JSON list on standard input",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var names []string
			if err := json.NewDecoder(cmd.InOrStdin()).Decode(&names); err != nil {
				return err
			}
			// Null functions select libc's allocator, which Stile uses too.
			C.ts_set_allocator(nil, nil, nil, nil)
			return parseAll(names)
		},
	}
}

func parseAll(names []string) error {
	var next atomic.Int64
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			parser := C.ts_parser_new()
			defer C.ts_parser_delete(parser)
			for i := next.Add(1); i <= int64(len(names)); i = next.Add(1) {
				if err := parseFile(parser, names[i-1]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func parseFile(parser unsafe.Pointer, name string) error {
	l, known := languageOf(name)
	if !known || !bool(C.ts_parser_set_language(parser, l.grammar())) {
		return fmt.Errorf("no grammar for %q", name)
	}
	source, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	C.ts_tree_delete(C.ts_parser_parse_string(parser, nil, unsafe.Pointer(unsafe.SliceData(source)), C.uint32_t(len(source))))
	return nil
}
