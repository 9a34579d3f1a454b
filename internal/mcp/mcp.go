// Package mcp serves Stile to coding agents over the Model Context Protocol.
package mcp

import (
	"context"
	"errors"
	"os/exec"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Serve answers on standard input and output until the client leaves.
func Serve(ctx context.Context, version string) error {
	return newServer(version).Run(ctx, &sdk.StdioTransport{})
}

func newServer(version string) *sdk.Server {
	return sdk.NewServer(&sdk.Implementation{Name: "stile", Title: "Stile", Version: version}, &sdk.ServerOptions{
		// Some agents ask for the tools of every server, and report one that refuses as broken.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
}

// Probe starts a server as an agent would, and asks for its tools.
func Probe(ctx context.Context, server *exec.Cmd) error {
	client := sdk.NewClient(&sdk.Implementation{Name: "stile-doctor", Version: "1"}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		return err
	}
	_, err = session.ListTools(ctx, nil)
	return errors.Join(err, session.Close())
}
