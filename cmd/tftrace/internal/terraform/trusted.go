package terraform

// Trusts reports whether a provider may be run on the word of a log, which may be a stranger's: it is in the lock file
// or in a local mirror of the user's, or it is one of the hashicorp providers that Terraform installs by name alone.
func (w *WorkingDir) Trusts(release Release) bool {
	_, isLocked := w.Locks[release.Provider]
	isOfficial := release.Provider.Short() == "hashicorp/"+release.Provider.Type()
	return isLocked || isOfficial || release.PluginDir != "" || len(w.LocalMirrors(release)) > 0 ||
		NewCatalog(w, "").localMirror(release) != ""
}
