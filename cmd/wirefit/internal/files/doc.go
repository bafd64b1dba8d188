// Package files opens and writes the files that the user names.
//
// [Open] reads a file or standard input and decompresses it; [UTF8] and [ReadText] decode
// text; [Filter.Expand] lists the files of a folder. [Write], [Create] and [OpenOutput]
// replace a file completely or not at all. [Diff] shows edits to several files, and [Apply]
// makes them.
package files
