package gomodule

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// OverlayFile is the file beside a joined go.work that the go command takes as -overlay.
const OverlayFile = "overlay.json"

type overlayIndex struct{ Replace map[string]string }

// ReadOverlay reads the files of the user's own -overlay, if they have one.
func ReadOverlay(name, root string) (map[string][]byte, error) {
	overlay := map[string][]byte{}
	if name == "" {
		return overlay, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var index overlayIndex
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for file, source := range index.Replace {
		var content []byte
		if source != "" {
			if content, err = os.ReadFile(locate(root, source)); err != nil {
				return nil, err
			}
		}
		overlay[locate(root, file)] = content
	}
	return overlay, nil
}

// overlayFiles returns [OverlayFile] and the files that it refers to as lying in dir.
func overlayFiles(overlay map[string][]byte, dir string) map[string][]byte {
	files, index := map[string][]byte{}, overlayIndex{map[string]string{}}
	for i, name := range slices.Sorted(maps.Keys(overlay)) {
		if index.Replace[name] = ""; overlay[name] != nil {
			stored := fmt.Sprintf("_overlay/%d-%s", i, filepath.Base(name))
			files[stored], index.Replace[name] = overlay[name], filepath.Join(dir, stored)
		}
	}
	files[OverlayFile], _ = json.MarshalIndent(index, "", "\t") // strings cannot fail
	return files
}
