package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// A package or a type that outgrows these has more than one job.
func TestPackagesAndTypesStaySmall(t *testing.T) {
	const mostFiles, mostFilesWithMethods = 21, 4
	files := map[string]map[string]bool{} // by package, and by type within one
	note := func(owner, path string) {
		if files[owner] == nil {
			files[owner] = map[string]bool{}
		}
		files[owner][filepath.Base(path)] = true
	}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		note(filepath.Dir(path), path)
		for _, declaration := range parsed.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
				note(filepath.Dir(path)+": "+strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*"), path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for owner, names := range files {
		if len(names) > mostFiles || strings.Contains(owner, ": ") && len(names) > mostFilesWithMethods {
			t.Errorf("%s is spread over %d files", owner, len(names))
		}
	}
}
