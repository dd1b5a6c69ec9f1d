package alike

var _ = given(Identifier, samples{
	noise: []pair{
		texts("arn:aws:kms:us-east-1:123456789012:key/6f0c2b9e", "6f0c2b9e"),
		texts("alias/app", "arn:aws:kms:us-east-1:123456789012:alias/app"),
		texts("arn:aws:iam::123456789012:role/team/app", "app"),
		texts(`{"AWS":"arn:aws:iam::123456789012:root"}`, `{"AWS":"123456789012"}`),
		texts("arn:aws:logs:us-east-1:123456789012:log-group:/app/web:*", "/app/web"),
		texts("arn:aws:ecs:us-east-1:123456789012:task-definition/web:3", "web:3"), texts("arn:aws:s3:::logs", "logs"),
		texts("https://www.googleapis.com/compute/v1/projects/p/global/networks/backend", "backend"),
		texts("https://www.googleapis.com/compute/v1/projects/p/global/networks/n", "projects/p/global/networks/n"),
		texts("projects/p/topics/events", "events"), texts("/subscriptions/1/resourceGroups/shop", "shop"),
		texts("/applications/2d7f90b4-6c1e-4e85-a3b9-51c08e6f7a2d", "2d7f90b4-6c1e-4e85-a3b9-51c08e6f7a2d"),
	},
	real: []pair{
		texts("arn:aws:kms:us-east-1:123456789012:alias/prod/app", "app"),
		texts("arn:aws:kms:us-east-1:123456789012:key/a", "arn:aws:kms:eu-west-1:123456789012:key/a"),
		texts("arn:aws:kms:us-east-1:123456789012:key/ab", "b"), texts("arn:aws:s3:::logs/*", "*"),
		texts("arn:aws:s3:::logs/app", "app"), texts("arn:aws:iam::123456789012:root", "root"),
		texts("arn:aws:iam::123456789012:role/app", "123456789012"),
		texts("arn:aws:lambda:us-east-1:123456789012:function:app:live", "live"),
		texts("arn:aws:lambda:us-east-1:123456789012:function:app:live", "app"),
		texts("arn:aws:ssm:us-east-1:123456789012:parameter/prod/db", "db"),
		texts("projects/p/global/networks/staging-backend", "backend"),
		texts("projects/p/topics/events", "projects/q/topics/events"),
		texts("https://example.com/docs/index.html", "index.html"), texts("/var/log/app", "app"),
		texts("registry.example.com/team/app", "app"), texts("10.0.0.0/24", "24"),
	},
})
