package protocheck

const PieceBytes = pieceBytes

var InPieces = Type.inPieces
