type: google.api.Service
config_version: 3
http:
  rules:
    - selector: grpc.testing.TestService.UnaryCall
      post: /unary
      body: "*"
      additional_bindings:
        - {post: /unary/message, body: response_status, response_body: payload}
        - {post: /unary/scalar, body: response_size, response_body: username}
    - selector: grpc.testing.TestService.StreamingOutputCall
      post: /stream/list
      body: response_parameters
      response_body: payload
    - selector: grpc.testing.TestService.FullDuplexCall
      post: /stream
      body: "*"
