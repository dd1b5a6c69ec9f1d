package alike

import (
	"regexp"
	"slices"
	"strings"
)

// Identifier is an object's name or id against the ARN, self-link or full id that ends in it.
const Identifier Kind = "id-spelling"

var identifier = Normalisation{
	Kind:          Identifier,
	Title:         "same id, in short and in full",
	FalsePositive: "a switch to a namesake in another account, project or region",
	Advice:        writeAsStored,
	wording:       "how much of an id is written",
	strip: func(texts textPair) textPair {
		if differInAPIVersion(texts.prior, texts.planned) {
			texts.prior = texts.planned
		}
		return texts.shortened(withoutScope).shortened(withoutSubscription)
	},
}

// maxIdentifier is the length past which a text is no id. It is AWS's limit for an ARN.
const maxIdentifier = 2048

// withoutScope returns the part of a full id that the short one names, in the full one's letter case.
func withoutScope(long, short string) (string, bool) {
	// A wildcard names more than the object.
	if len(long) > maxIdentifier || len(short) >= len(long) || short == "" || strings.ContainsAny(short, "* \n") {
		return "", false
	}
	if strings.HasPrefix(long, "arn:") {
		names := namesInARN(long)
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, short) })
		if at < 0 {
			return "", false
		}
		return names[at], true
	}
	scope, name := long[:len(long)-len(short)], long[len(long)-len(short):]
	endsInName := strings.HasSuffix(scope, "/") && !strings.HasSuffix(scope, "//") && strings.EqualFold(name, short)
	return name, endsInName && resourceLink.MatchString(long) && !strings.ContainsAny(long, " \n?#")
}

// namesInARN returns what an API may take in place of arn:partition:service:region:account:resource.
func namesInARN(arn string) []string {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 {
		return nil
	}
	service, account, resource := parts[2], parts[4], parts[5]
	switch {
	case service == "iam" && resource == "root":
		return []string{account}
	case service == "s3" && account == "":
		// What follows a bucket's name is a key, which names nothing alone.
		return []string{resource}
	case service == "logs":
		resource = strings.TrimSuffix(resource, ":*")
	}
	// The resource is NAME, TYPE/NAME, TYPE/PATH/NAME or TYPE:NAME. After a second colon comes a version or an alias.
	names := []string{resource, resource[strings.IndexAny(resource, ":/")+1:]}
	switch service {
	case "iam", "ecs":
		// Elsewhere a path is part of the name: the repository team/app is not app.
		names = append(names, resource[strings.LastIndexByte(resource, '/')+1:])
	case "ssm":
		names = append(names, strings.TrimPrefix(resource, "parameter"))
	}
	return names
}

// resourceLink tells an object's full id from a file's path or a page's URL, whose last part is another file or page.
var resourceLink = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`^https?://[^/]+/(?:[^/]+/)*(?:v\d\w*|beta|alpha|api)/[^/]+/[^/]`,                          // an API's collection
	`^(?://[\w.-]+/)?(?:projects|organizations|folders|billingAccounts|global|regions|zones)/`, // Google Cloud
	`^/(?:subscriptions|providers|hostedzone)/`,                                                // Azure, Route 53
	`/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`,                                            // whatever ends in a UUID
}, "|"))

// selfLink has groups for what stands before and after the version of the API.
var selfLink = regexp.MustCompile(`^(https://[\w.-]+/(?:\w+/)?)(?:v\d\w*|beta|alpha)(/projects/[^/\s]+/\S+)$`)

// differInAPIVersion knows the links to one object that a provider and its beta edition write.
func differInAPIVersion(a, b string) bool {
	if !strings.HasPrefix(a, "https://") || len(a) > maxIdentifier || len(b) > maxIdentifier {
		return false
	}
	first, second := selfLink.FindStringSubmatch(a), selfLink.FindStringSubmatch(b)
	return first != nil && second != nil && first[1] == second[1] && first[2] == second[2]
}

// withoutSubscription is for what all subscriptions share, such as a built-in role, and the API returns within one.
func withoutSubscription(long, short string) (string, bool) {
	rest, isScoped := strings.CutPrefix(long, "/subscriptions/")
	_, rest, _ = strings.Cut(rest, "/")
	if !isScoped || !strings.HasPrefix(rest, "providers/") {
		return "", false
	}
	return "/" + rest, strings.EqualFold("/"+rest, short)
}
