#pragma once

#include "workspace/credentials.hpp"
