package alike

const (
	kms   = "arn:aws:kms:eu-north-1:111122223333:"
	keyID = "0b6f2c1e-7d44-4a0e-9c53-2f8e1d7a6b90"
)

var _ = given(ResolvedName, samples{
	noise: []pair{
		texts(kms+"key/"+keyID, kms+"alias/ledger"), texts(kms+"key/"+keyID, "alias/aws/rds"), texts(keyID, "alias/ledger"),
		texts("projects/734120985561/topics/a", "projects/shop-prod/topics/a"),
		texts("projects/shop-prod", "projects/734120985561"), under("project", "734120985561", "shop-prod"),
		texts("DECIMAL(18,0)", "DECIMAL"), texts("VARCHAR(16777216)", "varchar"), texts("TIMESTAMP_NTZ(9)", "TIMESTAMP_NTZ"),
		under("name", "_dmarc.example.net", "_dmarc"), under("name", "example.net", "@"),
		under("location", "North Europe", "northeurope"), under("region", "eastus2", "East US 2"),
	},
	real: []pair{
		under("name", "www", "www.example.net"), under("name", "www.example.net", "api"), under("name", "app.zip", "app"),
		under("name", "app.tar.gz", "app"), under("name", "a.example.net", "a.example"), under("to", "a.example.net", "a"),
		under("location", "North Europe", "westeurope"), under("title", "North Europe", "northeurope"),
		texts(kms+"key/"+keyID, "arn:aws:kms:us-east-1:111122223333:alias/ledger"), texts(kms+"alias/a", kms+"alias/b"),
		texts(kms+"alias/ledger", kms+"key/"+keyID),
		texts("projects/734120985561/topics/a", "projects/shop-prod/topics/b"),
		texts("projects/734120985561", "projects/734120985562"), under("owner", "734120985561", "shop-prod"),
		texts("DECIMAL(18,0)", "DECIMAL(18,2)"), texts("DECIMAL", "DECIMAL(18,2)"), texts("retry(3)", "retry"),
	},
})

var _ = given(Escapes, samples{
	noise: []pair{texts(`\052.example.net`, "*.example.net"), texts(`\052.example.net.`, "*.example.net")},
	real:  []pair{texts(`\052.example.net`, "a.example.net"), texts(`\052.a.net`, "*.b.net")},
})
