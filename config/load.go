package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/internal/strictyaml"
)

const defaultFile = "relata.yaml"

// Load reads the file at path, and then the environment, which outranks it. An empty path means relata.yaml in the
// current folder, if there is one. Load neither fills in defaults nor validates, so that flags can still be applied.
func Load(path string) (Config, error) {
	c, err := readFile(cmp.Or(path, defaultFile))
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		err = misnamedFile()
	}
	if err != nil {
		return Config{}, err
	}
	c.readEnvironment()
	return c, nil
}

// misnamedFile keeps settings under a nearly right name from being passed over in silence.
func misnamedFile() error {
	for _, name := range []string{"relata.yml", defaultFile + ".txt"} {
		if _, err := os.Stat(name); err == nil {
			return fmt.Errorf("found %s, but settings are read from %s; rename it", name, defaultFile)
		}
	}
	return nil
}

func readFile(path string) (Config, error) {
	text, err := strictyaml.ReadText(path, strictyaml.MaxBytes)
	if err != nil {
		return Config{}, err
	}
	c, err := strictyaml.Parse(path, 1, text, func(root strictyaml.Node) (c Config, err error) {
		if err = screen(root, "the file", false); err == nil {
			err = root.Decode(&c)
		}
		return c, err
	})
	if err != nil {
		return Config{}, err
	}
	c.Store = strings.ToLower(c.Store)
	for _, p := range []*string{&c.Schema, &c.Samples, &c.Guidelines} {
		if *p != None {
			*p = locate(filepath.Dir(path), *p)
		}
	}
	if reader := &c.Extract.Reader; !slices.Contains([]string{"", "agent", "patterns"}, *reader) {
		// Absolute, because a cleaned ./agent would be a name.
		*reader, err = filepath.Abs(locate(filepath.Dir(path), *reader))
	}
	if folder, ok := strings.CutPrefix(c.Model.Embedding, "local:"); ok {
		c.Model.Embedding = "local:" + locate(filepath.Dir(path), strings.TrimSpace(folder))
	}
	c.Workspace = locate(filepath.Dir(path), c.Workspace)
	c.Geo.Gazetteer = locate(filepath.Dir(path), c.Geo.Gazetteer)
	commands := [][]string{c.Model.TokenCommand}
	for _, converter := range c.Converters {
		commands = append(commands, converter.Command)
	}
	for _, command := range commands {
		if err == nil && len(command) > 0 && filepath.Base(command[0]) != command[0] {
			// Absolute, because a cleaned ./token would be looked for on PATH.
			command[0], err = filepath.Abs(locate(filepath.Dir(path), command[0]))
		}
	}
	return c, err
}

// secrets gives the variable to use in place of a key, which is spelt in lower case without separators.
var secrets = map[string]string{
	"apikey": "OPENAI_API_KEY", "openaiapikey": "OPENAI_API_KEY", "azureopenaiapikey": "AZURE_OPENAI_API_KEY",
	"password": "NEO4J_PASSWORD", "neo4jpassword": "NEO4J_PASSWORD",
}

var unseparated = strings.NewReplacer("_", "", "-", "", " ", "")

// screen refuses secrets at any depth, and what would decode well but not mean what was intended. Only within
// model.extra may a list hold null.
func screen(n strictyaml.Node, name string, extra bool) error {
	if n.IsList() {
		if _, err := n.List(name); err != nil && !extra {
			return err
		}
		for _, item := range n.Items() {
			if err := screen(item, name, extra); err != nil {
				return err
			}
		}
	}
	for _, entry := range n.Entries() {
		// In {password:x} the missing space makes the secret a part of the key.
		key, _, _ := strings.Cut(entry.Key.Text(), ":")
		if variable := secrets[unseparated.Replace(strings.ToLower(key))]; variable != "" {
			return entry.Key.Errorf("%s is a secret; remove it from the file and set %s instead", key, variable)
		}
		if (key == "token_command" || key == "command" && !extra) && strings.Contains(entry.Value.Text(), " ") {
			return entry.Key.Errorf("%s runs without a shell; write it as a list, as in [program, argument]", key)
		}
		if err := screen(entry.Value, key, extra || key == "extra"); err != nil {
			return err
		}
	}
	return nil
}

// locate resolves a path that was written in a file in the given folder.
func locate(folder, path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return filepath.Join(home, path[1:])
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
