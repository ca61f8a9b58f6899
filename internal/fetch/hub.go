package fetch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

const defaultHub = "https://huggingface.co"

// Hub writes a file of a model on Hugging Face. It keeps to the settings of the hub's own client, and takes the file
// from that client's cache if it is there.
func Hub(ctx context.Context, to io.Writer, model, commit string, file File) error {
	home, _ := os.UserHomeDir() // without one, the file is not found
	caches := cmp.Or(variable("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	cache := cmp.Or(variable("HF_HUB_CACHE"),
		filepath.Join(cmp.Or(variable("HF_HOME"), filepath.Join(caches, "huggingface")), "hub"))
	local := filepath.Join(cache, "models--"+strings.ReplaceAll(model, "/", "--"), "snapshots", commit, file.Name)
	if exists(local) {
		return file.copyFile(to, local)
	}
	if enabled(variable("HF_HUB_OFFLINE")) {
		return fmt.Errorf("HF_HUB_OFFLINE is set, and %s of %s is not in %s", file.Name, model, cache)
	}
	hub, err := server("HF_ENDPOINT", cmp.Or(variable("HF_ENDPOINT"), defaultHub))
	if err != nil {
		return err
	}
	header := http.Header{}
	if token := variable("HF_TOKEN"); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return file.download(ctx, to, hub.JoinPath(model, "resolve", commit, file.Name), header)
}
