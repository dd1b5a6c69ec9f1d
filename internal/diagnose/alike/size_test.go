package alike

var _ = given(Size, samples{
	noise: []pair{
		texts("2048", "2 GB"), texts("1024", "1 vCPU"), texts("1Gi", "1024Mi"), texts("500m", "0.5"), texts("1G", "1000M"),
		texts("1gb", "1024mb"),
	},
	real: []pair{
		texts("1G", "1Gi"), texts("1GB", "1GiB"), texts("1G", "1024M"), texts("2 GB", "4096"), texts("1 vCPU", "1 GB"),
		texts("1 vCPU", "1"),
	},
})
