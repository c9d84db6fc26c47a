#version 450
// @nothing
layout(binding = 0) buffer Data { uint cells[2][3]; } data[2];
void main() { data[1].cells[1][2] = data[0].cells[0][1] + 1; }
