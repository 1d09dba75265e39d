module example.com/shop/orders

go 1.24

require (
	example.com/shop/money v0.0.0
	google.golang.org/grpc v1.70.0
)

replace example.com/shop/money => ../money
