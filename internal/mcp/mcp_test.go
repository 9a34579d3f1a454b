package mcp

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheServerIdentifiesItselfAndListsNoTools(t *testing.T) {
	near, far := sdk.NewInMemoryTransports()
	if _, err := newServer("1.2.3").Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if info := session.InitializeResult().ServerInfo; info.Name != "stile" || info.Version != "1.2.3" {
		t.Errorf("got %+v", info)
	}
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 0 {
		t.Errorf("got %+v, %v", list, err)
	}
}
